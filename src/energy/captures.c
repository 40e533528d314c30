#include "energy/captures.h"

#include <math.h>

#define LEAST_LENGTH_CHANGE 0.02
#define RATE_TOLERANCE 0.1

/* The share of calls whose rates must agree. Without lengths, only the counts are evidence. */
#define AGREEING_WITH_LENGTHS 0.5
#define AGREEING_WITHOUT_LENGTHS 0.95

#define CENTRAL_TICK 0.01

static double all_calls(const Profile *run)
{
    double calls = 0;
    for (guint i = 0; i < run->functions->len; i++)
        calls += ((const Function *)run->functions->pdata[i])->calls;
    return calls;
}

/* What makes `run` as long as `earlier`; 0 if their rates differ. */
static double length_factor(const Profile *run, const Profile *earlier)
{
    const bool timed = run->seconds > 0 && earlier->seconds > 0;
    const double expected = timed ? earlier->seconds * earlier->scale / run->seconds
                                  : all_calls(earlier) / all_calls(run);
    double own = 0;
    double other = 0;
    guint agreeing = 0;
    for (guint i = 0; i < run->functions->len; i++) {
        const Function *function = run->functions->pdata[i];
        const Function *match = profile_find(earlier, function->name);
        if (match && fabs(match->calls / function->calls / expected - 1) <= RATE_TOLERANCE) {
            own += function->calls;
            other += match->calls;
            agreeing++;
        }
    }
    const double needed = timed ? AGREEING_WITH_LENGTHS : AGREEING_WITHOUT_LENGTHS;
    if (agreeing < (timed ? 1 : 2) || own < needed * all_calls(run))
        return 0;
    const double factor = other / own;
    if (fabs(factor - 1) < LEAST_LENGTH_CHANGE)
        return 1;
    /* More calls in the same time are a change of rate, however small. */
    return fabs(factor - expected) < fabs(factor - 1) / 2 ? factor : 0;
}

static void scale(Profile *run, double factor)
{
    run->scale = factor;
    for (guint i = 0; i < run->functions->len; i++) {
        Function *function = run->functions->pdata[i];
        function->calls *= factor;
        function->busy_variance *= factor * factor;
        for (Cost cost = 0; cost < COST_COUNT; cost++)
            function->costs.of[cost] *= factor;
        GHashTableIter each;
        g_hash_table_iter_init(&each, function->shares[BREAKDOWN_CALLERS]);
        for (void *share = NULL; g_hash_table_iter_next(&each, NULL, &share);)
            ((Share *)share)->amount *= factor;
    }
}

void captures_match_lengths(const GPtrArray *runs)
{
    for (guint i = 1; i < runs->len; i++) {
        Profile *run = runs->pdata[i];
        double factor = 0;
        for (guint k = 0; k < i && factor == 0 && profile_is_log(run); k++)
            factor = profile_is_log(runs->pdata[k]) ? length_factor(run, runs->pdata[k]) : 0;
        if (factor > 0)
            scale(run, factor);
    }
}

double capture_guess_tick(const Profile *run)
{
    guint whole = 0;
    for (guint i = 0; i < run->functions->len; i++) {
        const double ticks =
            ((const Function *)run->functions->pdata[i])->costs.of[COST_BUSY] / CENTRAL_TICK;
        if (fabs(ticks - round(ticks)) > 1e-6)
            return 0;
        whole += ticks > 0;
    }
    return whole >= 3 ? CENTRAL_TICK : 0;
}

static double deviation(const Function *function)
{
    return sqrt(function->busy_variance / function->calls);
}

double capture_rounding(const Profile *old, const Profile *new, const char *name)
{
    const Function *before = profile_find(old, name);
    const Function *after = profile_find(new, name);
    if (!before || !after || before->calls == 0 || after->calls == 0)
        return 0;
    const double tick = MAX(old->tick, new->tick);
    const double shift =
        after->costs.of[COST_BUSY] / after->calls - before->costs.of[COST_BUSY] / before->calls;
    /* Calls that nearly all take the same ticks keep step with the clock, so nothing averages out.
     */
    const bool in_step = MIN(deviation(before), deviation(after)) < tick / 4;
    /* Rounding spreads calls by half a tick at most; a few much slower calls spread them more. */
    const bool spread = fabs(deviation(after) - deviation(before)) > 0.6 * tick;
    return !spread && fabs(shift) <= (in_step ? tick : tick / 2) ? shift * after->calls : 0;
}
