#include "readers/plan/pddl_steps.h"

#include "readers/oddity.h"
#include "readers/plan/leaps.h"
#include "readers/stretch.h"

/* An action that takes so many times as long as all the rest is not just a long one. */
enum { LONGEST_ACTION = 100 };

static Step *step_at(const GArray *steps, guint index)
{
    return &g_array_index(steps, Step, index);
}

static bool sticks_out(const GArray *steps, guint index)
{
    if (index == 0 || index + 1 == steps->len)
        return false;
    const Interval around = {step_at(steps, index - 1)->sorted_at, step_at(steps, index + 1)->time};
    return around.start <= around.end && time_is_far(around, step_at(steps, index)->time);
}

/* The times of the steps that do not stick out. False unless those are in order. */
static bool find_rest(const GArray *steps, guint first, Interval *rest)
{
    *rest = (Interval){step_at(steps, 0)->sorted_at, step_at(steps, MAX(first, 1) - 1)->sorted_at};
    for (guint i = first; i < steps->len; i++) {
        if (sticks_out(steps, i))
            continue;
        if (step_at(steps, i)->time < rest->end)
            return false;
        rest->end = step_at(steps, i)->time;
    }
    return true;
}

/* Some executives write an action's start and end together. */
static bool may_end_long_action(const Step *before, const Step *step, Interval rest)
{
    return before->type == PDDL_START && step->type == PDDL_END && before->action == step->action &&
           step->time > before->time &&
           (step->time - before->time) / LONGEST_ACTION <= rest.end - rest.start;
}

static void pin_wild_steps(Run *run, const GArray *steps, guint first, bool have_happened)
{
    Interval rest;
    if (!find_rest(steps, first, &rest))
        return;
    Oddity kept = {0};
    for (guint i = first; i < steps->len; i++) {
        Step *step = step_at(steps, i);
        if (!sticks_out(steps, i) || !time_is_far(rest, step->time) ||
            may_end_long_action(step - 1, step, rest))
            continue;
        step->sorted_at = step[-1].sorted_at;
        if (have_happened) {
            step->time = step->sorted_at;
            warn_of_moved_time(run, step->line, step->time);
        } else {
            oddity_note(&kept, step->line);
        }
    }
    warn_of_wild_times(run, kept.count, kept.first_line);
}

static int compare_steps(const void *a, const void *b, void *unused)
{
    (void)unused;
    const Step *first = a;
    const Step *second = b;
    return (first->sorted_at > second->sorted_at) - (first->sorted_at < second->sorted_at);
}

void pddl_steps_sort(Run *run, GArray *steps, guint first, bool have_happened)
{
    pin_wild_steps(run, steps, first, have_happened);
    g_qsort_with_data(step_at(steps, first), (gint)(steps->len - first), sizeof(Step),
                      compare_steps, NULL);
}
