/* Rules that messages take turns. A message may fit several steps, so the state is a set of them.
 */
#include "analysis/rules/trial.h"

/* A bit for each of the rule's selectors. */
typedef uint64_t Steps;

typedef struct {
    Steps expected;
    uint32_t stretch; /* counts from 1; `expected` is stale in any other */
    uint32_t doubts;  /* how many events without a key had come */
} Turn;

typedef struct {
    const Trial *trial;
    guint length;
    Steps all;
    Slice slices[SELECTOR_LIMIT];
    GArray *turns; /* of Turn, by key */
    uint32_t doubts;
} Cycle;

/* Takes the earliest event of all the slices, and gives the steps that it fits. */
static const Event *take_event(Cycle *cycle, Steps *fits)
{
    const Event *earliest = NULL;
    for (guint i = 0; i < cycle->length; i++) {
        if (cycle->slices[i].first == cycle->slices[i].end)
            continue;
        const Event *event = events_at(cycle->trial->events[i], cycle->slices[i].first);
        const int order = earliest ? event_compare(event, earliest) : -1;
        if (order < 0) {
            earliest = event;
            *fits = 0;
        }
        *fits |= (Steps)(order <= 0) << i;
    }
    for (guint i = 0; earliest && i < cycle->length; i++)
        cycle->slices[i].first += (*fits >> i & 1U) != 0;
    return earliest;
}

static void take_turn(Cycle *cycle, uint32_t stretch, Steps first, const Event *event, Steps fits)
{
    const Trial *trial = cycle->trial;
    if (event->key == KEY_UNKNOWN) {
        cycle->doubts++;
        if (trial_rule(trial, RULING_UNDECIDED, event))
            trial_explain(trial, RULING_UNDECIDED, event, NULL, "lacks the fields to compare");
        return;
    }
    g_array_set_size(cycle->turns, MAX(cycle->turns->len, event->key + 1));
    Turn *turn = &g_array_index(cycle->turns, Turn, event->key);
    if (turn->stretch != stretch)
        *turn = (Turn){first, stretch, 0};
    const Ruling misfit = turn->doubts == cycle->doubts ? RULING_BROKEN : RULING_UNDECIDED;
    const Ruling ruling = fits & turn->expected ? RULING_KEPT : misfit;
    if (trial_rule(trial, ruling, event))
        trial_explain(trial, ruling, event, NULL, "comes where %s is due",
                      trial_caption(trial, (guint)__builtin_ctzll(turn->expected)));
    /* After a break the order goes on from what came, so that one slip counts once. */
    const Steps taken = ruling == RULING_KEPT ? fits & turn->expected : fits;
    turn->expected = (taken << 1 | taken >> (cycle->length - 1)) & cycle->all;
    turn->doubts = cycle->doubts;
}

void judge_cycle(const Trial *trial)
{
    g_autoptr(GArray) turns = g_array_new(FALSE, TRUE, sizeof(Turn));
    const guint length = trial->rule->selectors->len;
    Cycle cycle = {trial, length, UINT64_MAX >> (SELECTOR_LIMIT - length), .turns = turns};
    for (guint n = 0; n < trial->stretches->len; n++) {
        const Stretch stretch = trial_stretch(trial, n);
        const bool anywhere =
            trial->rule->starts_anywhere || (!stretch.opener && trial_is_cut(trial));
        for (guint i = 0; i < length; i++)
            cycle.slices[i] = stretch_slice(stretch, trial->events[i]);
        cycle.doubts = 0;
        Steps fits = 0;
        for (const Event *event; (event = take_event(&cycle, &fits));)
            take_turn(&cycle, n + 1, anywhere ? cycle.all : 1, event, fits);
    }
}
