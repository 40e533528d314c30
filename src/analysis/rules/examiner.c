#include "analysis/rules/examiner.h"

#include "analysis/blame/blame.h"

static bool advance(void *monitor, const Horizon *horizon, GError **error)
{
    monitor_expect(monitor, !horizon->final,
                   horizon->now > horizon->logged ? horizon->now : NANOS_UNKNOWN);
    /* The last word must not come from a round that began before the last line. */
    if (monitor_update(monitor) || (horizon->final && !monitor_is_current(monitor)))
        return true;
    if (monitor_trouble(monitor))
        g_propagate_error(error, g_error_copy(monitor_trouble(monitor)));
    return false;
}

static void collect(void *monitor, const Horizon *horizon, GPtrArray *findings)
{
    monitor_report(monitor, findings);
    blame_report(monitor, !horizon->final, findings);
}

void checker_set_rules(Checker *checker, Monitor *monitor)
{
    static const ExaminerKind kind = {advance, collect, (GDestroyNotify)monitor_free};
    checker_set_examiner(checker, &kind, monitor);
}
