#include "analysis/blame/culprits.h"

/* Enough for every group of 12 suspects, and to pass over those of 20 that are not minimal. */
enum { QUESTION_LIMIT = 8192, GROUP_LIMIT = 1 << 20 };

typedef struct {
    Inquiry *inquiry;
    const Court *court;
    uint32_t questions, groups;
    bool stopped;
} Hearing;

static Truth holds_weak_cause(const Court *court, ComponentSet set)
{
    return set & court->weak ? TRUTH_YES : set & court->unsure ? TRUTH_UNKNOWN : TRUTH_NO;
}

static Judgement ask(const Court *court, Question question, ComponentSet set, bool explain)
{
    const Truth is_weak = holds_weak_cause(court, set);
    if (is_weak == TRUTH_YES)
        return court->judge(court->data, question, set, explain);
    return (Judgement){.holds = is_weak,
                       .basis = is_weak == TRUTH_NO    ? BASIS_NO_WEAK_CAUSE
                                : set & court->foreign ? BASIS_OTHER_KIND
                                                       : court->doubt};
}

static void list_culprit(const Hearing *hearing, ComponentSet set)
{
    Culprit culprit = {set, .is_weak = holds_weak_cause(hearing->court, set)};
    for (Question question = 0; question < QUESTION_COUNT; question++)
        culprit.judgements[question] = ask(hearing->court, question, set, true);
    g_array_append_val(hearing->inquiry->culprits, culprit);
}

static bool holds_listed_cause(const Inquiry *inquiry, Question question, ComponentSet set)
{
    for (guint i = 0; i < inquiry->culprits->len; i++) {
        const Culprit *culprit = &g_array_index(inquiry->culprits, Culprit, i);
        if ((culprit->components & ~set) == 0 && culprit->judgements[question].holds == TRUTH_YES)
            return true;
    }
    return false;
}

static void try_group(Hearing *hearing, ComponentSet group)
{
    bool is_minimal = false;
    for (Question question = 0; question < QUESTION_COUNT && !is_minimal; question++) {
        if (holds_listed_cause(hearing->inquiry, question, group))
            continue;
        const Judgement judgement = ask(hearing->court, question, group, false);
        is_minimal = judgement.holds == TRUTH_YES;
        hearing->inquiry->groups_undecided |= judgement.holds == TRUTH_UNKNOWN;
        /* Other groups would each take as long, to as little effect. */
        hearing->stopped |= judgement.basis == BASIS_LIMIT;
        hearing->questions++;
    }
    if (is_minimal)
        list_culprit(hearing, group);
    hearing->stopped |= hearing->questions > QUESTION_LIMIT || ++hearing->groups > GROUP_LIMIT;
}

/* Tries each way to add so many of the candidates to the group. */
static void try_groups(Hearing *hearing, ComponentSet group, ComponentSet candidates, int missing)
{
    if (missing == 0) {
        try_group(hearing, group);
        return;
    }
    while (!hearing->stopped && __builtin_popcountll(candidates) >= missing) {
        const ComponentSet member = component_bit(component_next(candidates, 0));
        candidates &= ~member;
        try_groups(hearing, group | member, candidates, missing - 1);
    }
}

void find_culprits(Inquiry *inquiry, const Court *court)
{
    Hearing hearing = {.inquiry = inquiry, .court = court};
    FOR_EACH_COMPONENT (c, court->faulty)
        list_culprit(&hearing, component_bit(c));
    const int largest = court->weak | court->unsure ? __builtin_popcountll(court->suspects) : 0;
    for (int size = 2; size <= largest; size++)
        try_groups(&hearing, 0, court->suspects, size);
    inquiry->groups_undecided |= hearing.stopped;
}
