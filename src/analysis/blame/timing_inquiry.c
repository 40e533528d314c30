#include "analysis/blame/timing_inquiry.h"

#include "analysis/blame/chains.h"
#include "analysis/blame/culprits.h"
#include "analysis/blame/timing_design.h"

typedef struct {
    const Duties *duties;
    const Promise *promise;
    Chains chains;
    GArray *arrivals; /* of Nanos: when each hop of the chain last timed ends */
    ComponentSet faulty;
} Stopwatch;

/* The first answer of a chain. */
typedef struct {
    Nanos after;
    uint32_t hop;
} Finish;

static const Hop *hop_of(const Stopwatch *watch, const LateChain *chain, uint32_t index)
{
    return &g_array_index(watch->chains.hops, Hop, chain->first_hop + index);
}

static Nanos delay_of(const Hop *hop, ComponentSet repaired, bool slowest)
{
    if (!component_in(repaired, hop->component))
        return slowest ? hop->kept.end : hop->kept.start;
    return !slowest ? 0 : hop->promise ? hop->promise->bound : NANOS_FOREVER;
}

/* Necessity must hold of the slowest trace, and sufficiency of the quickest. */
static Finish time_chain(Stopwatch *watch, const LateChain *chain, ComponentSet repaired,
                         bool slowest)
{
    Nanos *arrivals =
        &g_array_index(g_array_set_size(watch->arrivals, chain->hop_count + 1), Nanos, 0);
    Finish finish = {NANOS_FOREVER, NO_HOP};
    for (uint32_t i = 0; i < chain->hop_count; i++) {
        const Hop *hop = hop_of(watch, chain, i);
        arrivals[i] = delay_sum(hop->before == NO_HOP ? 0 : arrivals[hop->before],
                                delay_of(hop, repaired, slowest));
        const Nanos after = delay_sum(arrivals[i], slowest ? hop->onward : 0);
        if (hop->is_last && (finish.hop == NO_HOP || after < finish.after))
            finish = (Finish){after, i};
    }
    return finish;
}

static ComponentSet repaired_in(const LateChain *chain, Question question, ComponentSet set)
{
    return chain->faulty & (question == QUESTION_NECESSARY ? set : ~set);
}

/* Those whose faults may have broken the assumption that excuses one of the chain's hops. */
static ComponentSet upstream_of(const Stopwatch *watch, const LateChain *chain)
{
    return chain->excused != 0 ? watch->duties->ensemble->faulty : 0;
}

static Truth judge_chain(Stopwatch *watch, const LateChain *chain, Question question,
                         ComponentSet set)
{
    const ComponentSet upstream = upstream_of(watch, chain);
    if (chain->is_too_long)
        return TRUTH_UNKNOWN;
    if ((chain->weak & set) == 0)
        return upstream & set ? TRUTH_UNKNOWN : TRUTH_NO;
    const ComponentSet repaired = repaired_in(chain, question, set);
    const bool is_necessity = question == QUESTION_NECESSARY;
    const Nanos bound = watch->promise->bound;
    if (time_chain(watch, chain, repaired, is_necessity).after <= bound)
        return is_necessity ? TRUTH_YES : TRUTH_NO;
    /* A repair upstream may take the excuse away, and the delay with it. */
    if ((upstream & (is_necessity ? set : ~set)) &&
        time_chain(watch, chain, repaired | chain->excused, false).after <= bound)
        return TRUTH_UNKNOWN;
    return is_necessity ? TRUTH_NO : TRUTH_YES;
}

static WitnessStep step_of_sending(const Run *run, DeliveryId id, Nanos after)
{
    return (WitnessStep){run_text(run, run_route(run, id)->name).bytes,
                         run_text(run, run_route(run, id)->from).bytes, .after = after,
                         .delivery = id};
}

static WitnessStep logged_step(const Stopwatch *watch, const LateChain *chain, const Hop *hop)
{
    const Run *run = watch->duties->run;
    WitnessStep step = {hop->promise ? hop->promise->answer->caption : "its answer",
                        run_text(run, run_route(run, hop->request)->to).bytes,
                        .after = NANOS_FOREVER};
    if (hop->answer != DELIVERY_NONE) {
        const Nanos sent = duties_sent(watch->duties, hop->answer);
        step = step_of_sending(
            run, hop->answer,
            sent == NANOS_UNKNOWN ? sent : sent - duties_sent(watch->duties, chain->request));
    }
    step.faults = hop->is_late ? component_bit(hop->component) : 0;
    return step;
}

static Witness finish_witness(GArray *steps, Nanos bound)
{
    WitnessStep *last = &g_array_index(steps, WitnessStep, steps->len - 1);
    last->violates = last->after > bound;
    return witness_around(steps, steps->len - 1);
}

static void explain_by(Stopwatch *watch, const LateChain *chain, Question question,
                       ComponentSet set, Judgement *judgement)
{
    judgement->repaired = watch->faulty & (question == QUESTION_NECESSARY ? set : ~set);
    judgement->chain = chain->request;
    const Finish finish =
        time_chain(watch, chain, repaired_in(chain, question, set), question == QUESTION_NECESSARY);
    g_autoptr(GArray) actual = g_array_new(FALSE, FALSE, sizeof(WitnessStep));
    g_autoptr(GArray) supposed = g_array_new(FALSE, FALSE, sizeof(WitnessStep));
    for (uint32_t i = finish.hop; i != NO_HOP; i = hop_of(watch, chain, i)->before) {
        WitnessStep step = logged_step(watch, chain, hop_of(watch, chain, i));
        g_array_prepend_val(actual, step);
        step.after = g_array_index(watch->arrivals, Nanos, i);
        step.is_later =
            question == QUESTION_SUFFICIENT && step.delivery == DELIVERY_NONE &&
            !component_in(repaired_in(chain, question, set), hop_of(watch, chain, i)->component);
        step.faults &= ~judgement->repaired;
        g_array_prepend_val(supposed, step);
    }
    const WitnessStep first = step_of_sending(watch->duties->run, chain->request, 0);
    g_array_prepend_val(actual, first);
    g_array_prepend_val(supposed, first);
    const Hop *last = finish.hop == NO_HOP ? NULL : hop_of(watch, chain, finish.hop);
    if (!last || last->onward > 0) {
        WitnessStep end = {watch->promise->answer->caption, "", .after = NANOS_FOREVER};
        g_array_append_val(actual, end);
        end.after = finish.after;
        end.is_later = g_array_index(supposed, WitnessStep, supposed->len - 1).is_later;
        g_array_append_val(supposed, end);
    }
    /* What never happened has no logged delay to keep. */
    if (last && last->onward > 0 && finish.after != NANOS_FOREVER)
        judgement->basis = BASIS_PREFIXES;
    judgement->actual = finish_witness(actual, watch->promise->bound);
    judgement->witness = finish_witness(supposed, watch->promise->bound);
}

/* One late chain violates the contract. So a set is necessary if it is for every late chain, and
 * sufficient if it is for any. */
static Judgement judge(void *data, Question question, ComponentSet set, bool explain)
{
    Stopwatch *watch = data;
    const Truth decisive = question == QUESTION_NECESSARY ? TRUTH_NO : TRUTH_YES;
    const LateChain *deciding = NULL;
    const LateChain *typical = NULL;
    bool is_unsure = watch->chains.doubted > 0;
    Basis doubt = BASIS_OPEN_CHAINS;
    Judgement judgement = {0};
    for (guint i = 0; i < watch->chains.late->len && (explain || !deciding); i++) {
        const LateChain *chain = &g_array_index(watch->chains.late, LateChain, i);
        const Truth truth = judge_chain(watch, chain, question, set);
        judgement.chains += truth == TRUTH_YES;
        is_unsure = is_unsure || truth == TRUTH_UNKNOWN;
        if (truth == TRUTH_UNKNOWN)
            doubt = chain->is_too_long ? BASIS_LIMIT : BASIS_OTHER_KIND;
        deciding = !deciding && truth == decisive ? chain : deciding;
        typical = !typical && (chain->weak & set) ? chain : typical;
    }
    if (!deciding && (is_unsure || !typical))
        return (Judgement){.holds = TRUTH_UNKNOWN, .basis = doubt};
    judgement.holds = deciding ? decisive : decisive == TRUTH_NO ? TRUTH_YES : TRUTH_NO;
    if (explain)
        explain_by(watch, deciding ? deciding : typical, question, set, &judgement);
    return judgement;
}

static Court convene(Stopwatch *watch, Standing *standing)
{
    Court court = {watch->faulty, .doubt = BASIS_OPEN_CHAINS, .judge = judge, .data = watch};
    if (watch->chains.doubted > 0 ||
        (standing->conduct != CONDUCT_KEPT && standing->conduct != CONDUCT_VIOLATED))
        court.unsure = watch->faulty;
    uint32_t blameless = 0;
    uint32_t excused = 0;
    for (guint i = 0; i < watch->chains.late->len; i++) {
        const LateChain *chain = &g_array_index(watch->chains.late, LateChain, i);
        court.suspects |= chain->faulty;
        court.weak |= chain->weak;
        court.foreign |= upstream_of(watch, chain);
        court.unsure |= chain->is_too_long ? watch->faulty : court.foreign;
        court.doubt = chain->is_too_long ? BASIS_LIMIT : court.doubt;
        excused += chain->excused != 0;
        blameless += chain->weak == 0 && chain->excused == 0 && !chain->is_too_long;
    }
    if (excused > 0)
        standing_note(standing, CONDUCT_VIOLATED,
                      "In %s of the late chains, a broken assumption excuses a slow hop.",
                      count_as_caption(excused).text);
    if (blameless > 0)
        standing_note(
            standing, CONDUCT_VIOLATED,
            "In %s of the late chains, no hop is known to have broken its contract by then.",
            count_as_caption(blameless).text);
    return court;
}

Inquiry *timing_inquire(const Duties *duties, const Contract *system, ComponentSet faulty,
                        const BlameOptions *options)
{
    Inquiry *inquiry = inquiry_new(system->name);
    inquiry->promise = &g_array_index(system->promises, Promise, 0);
    g_autoptr(GArray) arrivals = g_array_new(FALSE, FALSE, sizeof(Nanos));
    const ComponentSet unassured = timing_find_unassured(duties, options->state_limit);
    Stopwatch watch = {duties, inquiry->promise,
                       chains_follow(duties, inquiry->promise, unassured, &inquiry->standing),
                       arrivals, faulty};
    inquiry->late_chains = watch.chains.late->len;
    timing_check_design(inquiry, duties, &watch.chains, unassured);
    const Court court = convene(&watch, &inquiry->standing);
    inquiry->late_in_chains = court.suspects;
    if (!options->skips_causes)
        find_culprits(inquiry, &court);
    chains_clear(&watch.chains);
    return inquiry;
}
