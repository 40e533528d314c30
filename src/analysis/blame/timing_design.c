#include "analysis/blame/timing_design.h"

#include "analysis/blame/automata_inquiry.h"
#include "analysis/blame/spelling.h"

ComponentSet timing_find_unassured(const Duties *duties, uint32_t state_limit)
{
    const Ensemble *ensemble = duties->ensemble;
    ComponentSet unassured = 0;
    for (uint32_t c = 0; c < ensemble->contracts->components->len; c++) {
        if (ensemble->components[c].contract->promises->len > 0 &&
            !automata_ensure_assumption(ensemble, c, state_limit))
            unassured |= component_bit(c);
    }
    return unassured;
}

static bool has_mistyped_name(const Duties *duties, const Promise *promise)
{
    bool found = answer_seems_mistyped(duties->ensemble, promise);
    for (guint i = 0; i < duties->list->len; i++)
        found = found || duties_at(duties, i)->is_mistyped;
    return found;
}

/* A late chain that no fault explains, with or without an excused hop; or NULL. */
static const LateChain *faultless_chain(const Duties *duties, const Chains *chains, bool excused)
{
    for (guint i = 0; i < chains->late->len; i++) {
        const LateChain *chain = &g_array_index(chains->late, LateChain, i);
        if (!chain->is_too_long && chain->faulty == 0 && (chain->excused != 0) == excused &&
            (!excused || duties->ensemble->faulty == 0))
            return chain;
    }
    return NULL;
}

/* The bounds add up, but they may not apply. */
static void qualify_design(Inquiry *inquiry, const Duties *duties, const Chains *chains,
                           ComponentSet unassured)
{
    const Component *components = duties->ensemble->components;
    const LateChain *excused = faultless_chain(duties, chains, true);
    const LateChain *uncovered = faultless_chain(duties, chains, false);
    GString *text = inquiry->design_text;
    if (chains->assured > inquiry->promise->bound) {
        /* Timing contracts may rule out what the automata allow, so only a run proves a fault. */
        const bool is_proved =
            excused && (excused->excused & unassured) && !duties->ensemble->is_suffix;
        const ComponentSet named = is_proved ? excused->excused & unassured : unassured;
        inquiry->design_holds = is_proved ? TRUTH_NO : TRUTH_UNKNOWN;
        g_string_append(text, " But no guarantee ensures the assumption");
        FOR_EACH_COMPONENT (c, named)
            g_string_append_printf(text, "%s of %s", c == component_next(named, 0) ? "" : " or",
                                   components[c].name);
        g_string_append(text, is_proved ? ", and this run breaks it." : ".");
    } else if (uncovered) {
        g_autofree char *place = describe_delivery(duties->run, uncovered->request);
        inquiry->design_holds = TRUTH_UNKNOWN;
        g_string_append_printf(
            text, " But the chain from %s is late in a hop that they do not cover.", place);
    }
}

void timing_check_design(Inquiry *inquiry, const Duties *duties, const Chains *chains,
                         ComponentSet unassured)
{
    static const char *const openings[] = {[TRUTH_NO] = "The design is at fault: ",
                                           [TRUTH_UNKNOWN] = "The design check is undecided: ",
                                           [TRUTH_YES] = "The design is sound: "};
    const Promise *promise = inquiry->promise;
    GString *text = inquiry->design_text;
    inquiry->design_holds = chains->promised <= promise->bound ? TRUTH_YES : TRUTH_NO;
    if (chains->promised != NANOS_FOREVER) {
        g_string_printf(text, "the components' bounds add up to %s, and the system's is %s.",
                        nanos_as_duration(chains->promised).text,
                        nanos_as_duration(promise->bound).text);
    } else if (has_mistyped_name(duties, promise)) {
        inquiry->design_holds = TRUTH_UNKNOWN;
        g_string_assign(text, "a contract names an answer that occurs nowhere else.");
    } else {
        g_string_printf(text, "no sequence of contracts leads from %s to %s.",
                        promise->request->caption, promise->answer->caption);
    }
    if (inquiry->design_holds == TRUTH_YES)
        qualify_design(inquiry, duties, chains, unassured);
    g_string_prepend(text, openings[inquiry->design_holds]);
}
