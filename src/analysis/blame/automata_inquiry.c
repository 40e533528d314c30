#include "analysis/blame/automata_inquiry.h"

#include "analysis/blame/culprits.h"
#include "analysis/blame/repair.h"

/* What follows from repairing one set. A witness is kept with the same stretch of the real trace.
 */
typedef struct {
    ComponentSet repaired; /* first, as it is the key */
    ComponentSet stopped;
    Basis basis;
    bool hit_limit;
    Witness violating, keeping;
} Repair;

typedef struct {
    const Ensemble *ensemble;
    const BlameOptions *options;
    Inquiry *inquiry;
    Scenario scenario;
    ComponentSet subject; /* the component whose guarantee is in question, if any */
    GArray *actual;       /* a trace of the logs that violates the target, or NULL */
    GHashTable *repairs;
} Proceedings;

static void note_entry(const Ensemble *ensemble, const GArray *log, uint32_t index,
                       Standing *standing, Conduct conduct, const char *sentence)
{
    const DeliveryId id = log_entry(log, index).delivery;
    g_autofree char *place = describe_delivery(ensemble->run, id);
    standing_note(standing, conduct, "%s %s.", sentence, place);
    if (conduct == CONDUCT_VIOLATED)
        g_array_append_val(standing->deliveries, id);
}

static Acceptor *guarantee_of(const Ensemble *ensemble, uint32_t component)
{
    return acceptor_new(NULL, ensemble->components[component].contract->guarantees,
                        ensemble->event_count, ensemble->is_suffix);
}

bool automata_assess(const Ensemble *ensemble, uint32_t component, Standing *standing)
{
    const Component *own = &ensemble->components[component];
    g_autoptr(Acceptor) guarantee = guarantee_of(ensemble, component);
    uint32_t broken = NO_ENTRY;
    log_replay(own->log, own->log->len, guarantee, &broken);
    if (own->fault != NO_ENTRY) {
        note_entry(ensemble, own->log, own->fault, standing, CONDUCT_VIOLATED,
                   "Its guarantee does not allow");
    } else if (own->excuse != NO_ENTRY) {
        note_entry(ensemble, own->log, own->excuse, standing, CONDUCT_EXCUSED,
                   ensemble->is_suffix ? "Its assumption may be broken by"
                                       : "Its assumption is broken by");
        if (broken != NO_ENTRY)
            note_entry(ensemble, own->log, broken, standing, CONDUCT_EXCUSED, "That excuses");
    }
    return broken != NO_ENTRY;
}

static const WitnessStep *step_at(const GArray *trace, uint32_t index)
{
    return &g_array_index(trace, WitnessStep, index);
}

/* The trace must have one. */
static uint32_t violation_in(const GArray *trace)
{
    uint32_t index = 0;
    while (!step_at(trace, index)->violates)
        index++;
    return index;
}

static Witness violation_witness(const GArray *trace)
{
    return witness_around(trace, trace ? violation_in(trace) : 0);
}

/* Looks for a trace that violates the target while all components keep their contracts. */
static Exploration explore_design(const Ensemble *ensemble, const GPtrArray *assumptions,
                                  const GPtrArray *guarantees, uint32_t state_limit)
{
    const uint32_t events = ensemble->event_count;
    g_autoptr(Acceptor) glue = acceptor_new(NULL, ensemble->contracts->glue, events, false);
    g_autoptr(Acceptor) target = acceptor_new(assumptions, guarantees, events, false);
    Scenario scenario = {ensemble, .glue = glue, .target = target, .goal = GOAL_ANY_VIOLATION,
                         .state_limit = state_limit};
    for (uint32_t c = 0; c < ensemble->contracts->components->len; c++) {
        const Contract *own = ensemble->components[c].contract;
        scenario.cast |= component_bit(c);
        scenario.roles[c] = (Role){
            0, acceptor_new(own->assumptions, own->guarantees, events, false), STATE_INITIAL};
    }
    const Exploration found = explore(&scenario);
    FOR_EACH_COMPONENT (c, scenario.cast)
        acceptor_free(scenario.roles[c].acceptor);
    return found;
}

bool automata_ensure_assumption(const Ensemble *ensemble, uint32_t component, uint32_t state_limit)
{
    const GPtrArray *assumptions = ensemble->components[component].contract->assumptions;
    if (assumptions->len == 0)
        return true;
    g_auto(Exploration) found = explore_design(ensemble, NULL, assumptions, state_limit);
    return !found.violating && !found.hit_limit;
}

static void check_design(Inquiry *inquiry, const Ensemble *ensemble, const Contract *system,
                         uint32_t state_limit)
{
    g_auto(Exploration) found =
        explore_design(ensemble, system->assumptions, system->guarantees, state_limit);
    inquiry->design_holds = found.violating   ? TRUTH_NO
                            : found.hit_limit ? TRUTH_UNKNOWN
                                              : TRUTH_YES;
    if (found.violating) {
        const Witness witness = violation_witness(found.violating);
        g_string_assign(inquiry->design_text, "The design is at fault: every component can keep "
                                              "its contract while the system's is violated: ");
        witness_describe(inquiry->design_text, &witness);
        g_string_append_c(inquiry->design_text, '.');
        g_array_unref(witness.steps);
    } else if (found.hit_limit) {
        g_string_printf(inquiry->design_text, "The design check is undecided after %s states.",
                        count_as_caption(state_limit).text);
    } else {
        g_string_assign(inquiry->design_text,
                        "The design is sound: the components' contracts imply the system's.");
    }
}

static void note_misfit(const Ensemble *ensemble, Standing *standing)
{
    const uint32_t events = ensemble->event_count;
    g_autofree uint32_t *first_counts = g_new0(uint32_t, events + 1);
    FOR_EACH_COMPONENT (c, ensemble->logged) {
        const Component *component = &ensemble->components[c];
        g_autofree uint32_t *counts = log_count(component->log, component->log->len, events);
        for (EventId event = 0; event < events; event++) {
            const uint32_t first = component_next(ensemble->owners[event] & ensemble->logged, 0);
            if (first == c)
                first_counts[event] = counts[event];
            if (!component_in(ensemble->owners[event], c) || counts[event] == first_counts[event])
                continue;
            standing_note(standing, CONDUCT_UNDECIDABLE,
                          "The logs do not fit together: %s has %u of the shared event %s, and %s "
                          "has %u.",
                          ensemble->components[first].name, first_counts[event],
                          contracts_event(ensemble->contracts, event)->name, component->name,
                          counts[event]);
            return;
        }
    }
    standing_note(standing, CONDUCT_UNDECIDABLE,
                  "The logs do not fit together: no interleaving keeps the order of each%s.",
                  ensemble->contracts->glue->len > 0 ? " and the glue" : "");
}

static void note_interleavings(const Proceedings *proceedings, const Exploration *found)
{
    Standing *standing = &proceedings->inquiry->standing;
    if (!found->violating) {
        if (found->hit_limit)
            standing_note(standing, CONDUCT_UNDECIDED, "The search stopped after %s states.",
                          count_as_caption(proceedings->options->state_limit).text);
        else if (!found->keeping)
            note_misfit(proceedings->ensemble, standing);
        return;
    }
    const bool always = !found->keeping && !found->hit_limit;
    const WitnessStep *step = step_at(found->violating, violation_in(found->violating));
    g_autofree char *place = step->delivery != DELIVERY_NONE
                                 ? describe_delivery(proceedings->ensemble->run, step->delivery)
                                 : g_strconcat(step->event, ", which no log records", NULL);
    standing_note(standing, always ? CONDUCT_VIOLATED : CONDUCT_POSSIBLY_VIOLATED,
                  "%s of the logs violate%s it, for example with %s.",
                  always ? "Every interleaving" : "Some interleavings", always ? "s" : "", place);
    if (step->delivery != DELIVERY_NONE)
        g_array_append_val(standing->deliveries, step->delivery);
}

static bool hears_any_entry(const Ensemble *ensemble, const Acceptor *target)
{
    FOR_EACH_COMPONENT (c, ensemble->logged) {
        const GArray *log = ensemble->components[c].log;
        for (uint32_t i = 0; i < log->len; i++) {
            if (acceptor_hears(target, log_entry(log, i).event) ||
                acceptor_hears(ensemble->components[c].acceptor, log_entry(log, i).event))
                return true;
        }
    }
    return false;
}

static ComponentSet faults_until_violation(const GArray *trace)
{
    ComponentSet faults = 0;
    for (uint32_t i = violation_in(trace) + 1; i-- > 0;)
        faults |= step_at(trace, i)->faults;
    return faults;
}

static void find_weak_causes(Proceedings *proceedings, Court *court)
{
    Scenario scenario = proceedings->scenario;
    scenario.goal = GOAL_VIOLATION;
    court->weak = faults_until_violation(proceedings->actual);
    FOR_EACH_COMPONENT (c, court->suspects & ~court->weak) {
        scenario.faults_first = component_bit(c);
        g_auto(Exploration) found = explore(&scenario);
        if (found.violating)
            court->weak |= faults_until_violation(found.violating);
        else if (found.hit_limit)
            court->unsure |= component_bit(c);
    }
}

/* Says whether the target is violated, and by whom it might be. A single log knows the order. */
static void assess_target(Proceedings *proceedings, Court *court, const GArray *single_log)
{
    const Ensemble *ensemble = proceedings->ensemble;
    Standing *standing = &proceedings->inquiry->standing;
    Acceptor *target = proceedings->scenario.target;
    if (!hears_any_entry(ensemble, target)) {
        standing_note(standing, CONDUCT_UNMATCHED,
                      "The logs have none of the contracts' events; check the spelling.");
        return;
    }
    if (single_log) {
        uint32_t entry = NO_ENTRY;
        if (log_replay(single_log, single_log->len, target, &entry) != STATE_VIOLATED)
            return;
        note_entry(ensemble, single_log, entry, standing, CONDUCT_VIOLATED, "It does not allow");
        if (proceedings->options->skips_causes)
            return;
    }
    repair_in_whole_logs(&proceedings->scenario, 0);
    g_auto(Exploration) found = explore(&proceedings->scenario);
    if (!single_log || !found.violating)
        note_interleavings(proceedings, &found);
    proceedings->actual = g_steal_pointer(&found.violating);
    court->doubt = proceedings->actual || found.hit_limit ? BASIS_LIMIT : BASIS_NO_TRACE;
    if (!proceedings->actual && (found.hit_limit || !found.keeping))
        court->unsure = court->suspects;
    else if (proceedings->actual && !proceedings->options->skips_causes)
        find_weak_causes(proceedings, court);
}

static void repair_free(void *data)
{
    Repair *repair = data;
    g_clear_pointer(&repair->violating.steps, g_array_unref);
    g_clear_pointer(&repair->keeping.steps, g_array_unref);
    g_free(repair);
}

/* With no log left to replay, the shortest trace is the empty one. One that begins as the logs did
 * is as valid, and tells more. */
static void replace_empty_trace(Scenario *scenario, ComponentSet repaired, Exploration *found)
{
    repair_in_prefixes(scenario, repaired);
    g_auto(Exploration) longer = explore(scenario);
    if (!longer.keeping)
        return;
    g_array_unref(found->keeping);
    found->keeping = g_steal_pointer(&longer.keeping);
}

static const Repair *try_repair(Proceedings *proceedings, ComponentSet repaired)
{
    Repair *repair = g_hash_table_lookup(proceedings->repairs, &repaired);
    if (repair)
        return repair;
    Scenario scenario = proceedings->scenario;
    g_auto(Exploration) found = {0};
    Basis basis = BASIS_LOGS;
    ComponentSet stopped = 0;
    if (!proceedings->options->uses_prefixes || repaired == 0) {
        repair_in_whole_logs(&scenario, repaired);
        found = explore(&scenario);
    }
    if (found.keeping && found.keeping->len == 0)
        replace_empty_trace(&scenario, repaired, &found);
    while (!found.violating && !found.keeping && !found.hit_limit && basis < BASIS_UNFINISHED) {
        basis++;
        scenario.goal = basis == BASIS_PREFIXES ? GOAL_BOTH : GOAL_BOTH_UNFINISHED;
        stopped = repair_in_prefixes(&scenario, repaired);
        found = explore(&scenario);
    }
    const uint32_t focus =
        found.keeping ? MIN(violation_in(proceedings->actual), found.keeping->len) : 0;
    repair = g_new(Repair, 1);
    *repair = (Repair){repaired,
                       stopped,
                       basis,
                       found.hit_limit,
                       violation_witness(found.violating),
                       witness_around(found.keeping, focus)};
    g_hash_table_add(proceedings->repairs, repair);
    return repair;
}

static Judgement judge(void *data, Question question, ComponentSet set, bool explain)
{
    Proceedings *proceedings = data;
    const ComponentSet faulty = proceedings->ensemble->faulty;
    const bool is_necessity = question == QUESTION_NECESSARY;
    const Repair *repair = try_repair(
        proceedings, is_necessity ? (faulty & set) | proceedings->subject : faulty & ~set);
    const Witness *against = is_necessity ? &repair->violating : &repair->keeping;
    const Witness *in_favour = is_necessity ? &repair->keeping : &repair->violating;
    /* An unfinished trace that keeps the contract may yet violate it. */
    if (against->steps ? !is_necessity && repair->basis == BASIS_UNFINISHED
                       : repair->hit_limit || !in_favour->steps)
        return (Judgement){TRUTH_UNKNOWN, repair->hit_limit ? BASIS_LIMIT : BASIS_NO_TRACE,
                           .repaired = repair->repaired};
    Judgement judgement = {against->steps ? TRUTH_NO : TRUTH_YES, repair->basis,
                           .repaired = repair->repaired, .stopped = repair->stopped};
    if (explain) {
        judgement.witness = against->steps ? *against : *in_favour;
        g_array_ref(judgement.witness.steps);
        judgement.actual = violation_witness(proceedings->actual);
    }
    return judgement;
}

static void inquire(Proceedings *proceedings, Acceptor *target, const GArray *single_log,
                    ComponentSet faulty)
{
    const Ensemble *ensemble = proceedings->ensemble;
    g_autoptr(Acceptor) glue =
        acceptor_new(NULL, ensemble->contracts->glue, ensemble->event_count, ensemble->is_suffix);
    proceedings->scenario = (Scenario){ensemble, .glue = glue, .target = target, .goal = GOAL_BOTH,
                                       .state_limit = proceedings->options->state_limit};
    proceedings->repairs = g_hash_table_new_full(g_int64_hash, g_int64_equal, repair_free, NULL);
    Court court = {faulty, ensemble->faulty, .judge = judge, .data = proceedings};
    assess_target(proceedings, &court, single_log);
    if (proceedings->inquiry->standing.conduct != CONDUCT_KEPT)
        court.foreign = faulty & ~ensemble->faulty;
    court.unsure |= court.foreign;
    if (!proceedings->options->skips_causes)
        find_culprits(proceedings->inquiry, &court);
    g_hash_table_unref(proceedings->repairs);
    g_clear_pointer(&proceedings->actual, g_array_unref);
}

Inquiry *automata_inquire(const Ensemble *ensemble, const Contract *system, ComponentSet faulty,
                          const BlameOptions *options)
{
    Proceedings proceedings = {ensemble, options, .inquiry = inquiry_new(system->name)};
    g_autoptr(Acceptor) target = acceptor_new(system->assumptions, system->guarantees,
                                              ensemble->event_count, ensemble->is_suffix);
    check_design(proceedings.inquiry, ensemble, system, options->state_limit);
    inquire(&proceedings, target, ensemble->merged, faulty);
    return proceedings.inquiry;
}

Inquiry *automata_inquire_horizontally(const Ensemble *ensemble, uint32_t component,
                                       ComponentSet faulty, const BlameOptions *options)
{
    const Component *subject = &ensemble->components[component];
    Proceedings proceedings = {ensemble, options, .inquiry = inquiry_new(subject->name),
                               .subject = component_bit(component)};
    proceedings.inquiry->is_horizontal = true;
    g_autoptr(Acceptor) target = guarantee_of(ensemble, component);
    inquire(&proceedings, target, subject->log, faulty);
    return proceedings.inquiry;
}
