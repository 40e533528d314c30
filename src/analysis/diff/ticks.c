/* How far a coarse clock can put a handler's mean time off. */
#include "analysis/diff/change.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* Rounding averages out, unless handlers always start at the same point within a tick. The gaps
 * between starts then keep to their usual number of ticks, and avoid one more and one less. */
static double error_on_side(const Run *run, const GArray *ids)
{
    const double tick = (double)run_source(run, run_route(run, id_at(ids, 0))->source)->tick;
    g_autofree double *gaps = g_new(double, ids->len);
    size_t count = 0;
    for (guint i = 1; i < ids->len; i++) {
        const Nanos before = run_time(run, id_at(ids, i - 1), STAGE_STARTED);
        const Nanos start = run_time(run, id_at(ids, i), STAGE_STARTED);
        if (before != NANOS_UNKNOWN && start != NANOS_UNKNOWN)
            gaps[count++] = round(((double)start - (double)before) / tick);
    }
    if (count == 0)
        return tick;
    const double usual = gsl_stats_select(gaps, 1, count, count / 2);
    double exact = 0;
    double beside = 0;
    for (size_t i = 0; i < count; i++) {
        exact += gaps[i] == usual;
        beside += fabs(gaps[i] - usual) == 1;
    }
    /* Three gaps in four that agree are as good as all. */
    return tick * CLAMP(exact / (exact + beside) * 4 / 3, 0.5, 1);
}

double rounding_error(const Pairing *pairing, const Handler *handler)
{
    return fmax(error_on_side(pairing->runs[SIDE_OLD].run, handler->sent[SIDE_OLD]),
                error_on_side(pairing->runs[SIDE_NEW].run, handler->sent[SIDE_NEW]));
}
