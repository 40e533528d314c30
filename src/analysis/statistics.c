#include "analysis/statistics.h"

#include "analysis/spans.h"
#include "base/error.h"
#include "base/progress.h"

#include <gsl/gsl_statistics_double.h>

bool grouping_parse(const char *name, Grouping *grouping, GError **error)
{
    static const char *const names[] = {[GROUP_BY_MESSAGE] = "message",
                                        [GROUP_BY_NAME] = "name",
                                        [GROUP_BY_LINK] = "link",
                                        [GROUP_BY_MODULE] = "module"};
    for (*grouping = 0; *grouping < G_N_ELEMENTS(names); ++*grouping) {
        if (g_ascii_strcasecmp(name, names[*grouping]) == 0)
            return true;
    }
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                "Expected message, name, link or module, not \"%s\".", name);
    return false;
}

/* Returns the members of each group, as a GPtrArray of GArray, and fills `groups` in step. */
static GPtrArray *sort_into_groups(const Run *run, const Bitset *chosen, Grouping grouping,
                                   GArray *groups)
{
    GPtrArray *members = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autofree Symbol *group_of_route = g_new0(Symbol, run->routes->len + 1);
    Symbols *keys = symbols_new(NULL);
    progress_stage(0.2);
    BITSET_FOR_EACH (id, chosen) {
        if (!progress_report(id, run->deliveries.count))
            break;
        Symbol *group = &group_of_route[delivery_route(&run->deliveries, id)];
        if (*group == SYMBOL_NONE) {
            const Route *route = run_route(run, id);
            const Symbol key[] = {
                grouping == GROUP_BY_MESSAGE || grouping == GROUP_BY_NAME ? route->name
                                                                          : SYMBOL_NONE,
                grouping == GROUP_BY_MESSAGE || grouping == GROUP_BY_LINK ? route->from
                                                                          : SYMBOL_NONE,
                grouping != GROUP_BY_NAME ? route->to : SYMBOL_NONE,
            };
            *group = symbols_intern(keys, (Text){(const char *)key, sizeof key});
            if (*group > groups->len) {
                const GroupStatistics fresh = {.name = key[0], .from = key[1], .to = key[2]};
                g_array_append_val(groups, fresh);
                g_ptr_array_add(members, g_array_new(FALSE, FALSE, sizeof(DeliveryId)));
            }
        }
        g_array_append_val((GArray *)members->pdata[*group - 1], id);
    }
    symbols_free(keys);
    return members;
}

/* Doubles hold every duration up to a hundred days exactly. */
static Nanos percentile(GArray *values, uint64_t percent)
{
    if (values->len == 0)
        return NANOS_UNKNOWN;
    const uint64_t rank = (values->len * percent + 99) / 100;
    return (Nanos)gsl_stats_select(&g_array_index(values, double, 0), 1, values->len,
                                   (size_t)rank - 1);
}

static Percentiles percentiles(GArray *values)
{
    Percentiles result;
    result.p50 = percentile(values, 50);
    result.p90 = percentile(values, 90);
    result.p99 = percentile(values, 99);
    result.max = percentile(values, 100);
    return result;
}

static void add_known(GArray *values, Nanos value)
{
    const double number = (double)value;
    if (value != NANOS_UNKNOWN)
        g_array_append_val(values, number);
}

static int earlier_first(const void *a, const void *b)
{
    const Nanos first = ((const Interval *)a)->start;
    const Nanos second = ((const Interval *)b)->start;
    return (first > second) - (first < second);
}

static Nanos covered_time(GArray *intervals, Interval period)
{
    for (guint i = 1; i < intervals->len; i++) {
        if (earlier_first(&g_array_index(intervals, Interval, i - 1),
                          &g_array_index(intervals, Interval, i)) > 0) {
            g_array_sort(intervals, earlier_first);
            break;
        }
    }
    Nanos covered = 0;
    Nanos until = period.start;
    for (guint i = 0; i < intervals->len; i++) {
        const Interval *interval = &g_array_index(intervals, Interval, i);
        const Nanos start = MAX(interval->start, until);
        const Nanos end = MIN(interval->end, period.end);
        covered += end > start ? end - start : 0;
        until = MAX(until, end);
    }
    return covered;
}

static void measure(const Run *run, const GArray *ids, GroupStatistics *group)
{
    const Deliveries *all = &run->deliveries;
    g_autoptr(GArray) queued = g_array_sized_new(FALSE, FALSE, sizeof(double), ids->len);
    g_autoptr(GArray) took = g_array_sized_new(FALSE, FALSE, sizeof(double), ids->len);
    for (guint i = 0; i < ids->len; i++) {
        const DeliveryId id = g_array_index(ids, DeliveryId, i);
        group->faults += outcome_is_fault(delivery_outcome(all, id));
        group->inferred_times += run_queued_is_inferred(run, id) || run_took_is_inferred(run, id);
        group->queued_is_inferred |= span_was_started(all, id) && run_queued_is_inferred(run, id);
        group->took_is_inferred |= run_took_is_inferred(run, id);
        add_known(queued, run_elapsed(run, id, STAGE_SENT, STAGE_STARTED));
        add_known(took, run_elapsed(run, id, STAGE_STARTED, STAGE_ENDED));
    }
    group->count = ids->len;
    group->queued = percentiles(queued);
    group->took = percentiles(took);
}

static double load_of(const Run *run, const GArray *ids, Interval period)
{
    g_autoptr(GArray) handlers = g_array_sized_new(FALSE, FALSE, sizeof(Interval), ids->len);
    for (guint i = 0; i < ids->len; i++) {
        const DeliveryId id = g_array_index(ids, DeliveryId, i);
        const Interval busy = span_busy(run, id);
        if (span_was_started(&run->deliveries, id))
            g_array_append_val(handlers, busy);
    }
    return (double)covered_time(handlers, period) / (double)(period.end - period.start);
}

/* A module that spends the whole period in one long handler is sent nothing in it, but matters. */
static void add_only_busy(GArray *groups, Symbol module, double busy)
{
    const Percentiles none = {NANOS_UNKNOWN, NANOS_UNKNOWN, NANOS_UNKNOWN, NANOS_UNKNOWN};
    const GroupStatistics group = {.to = module, .busy = busy, .queued = none, .took = none};
    if (busy > 0)
        g_array_append_val(groups, group);
}

/* Handlers that run in the period count toward its load whenever their message was sent. */
static void add_loads(const Run *run, const Matches *matches, Grouping grouping, Interval period,
                      GArray *groups)
{
    g_auto(Bitset) chosen = matches_sent_at_any_time(matches);
    g_autoptr(GArray) wider = g_array_new(FALSE, FALSE, sizeof(GroupStatistics));
    g_autoptr(GPtrArray) members = sort_into_groups(run, &chosen, grouping, wider);
    g_auto(Bitset) listed = {0};
    Symbols *loads = symbols_new(NULL);
    for (guint i = 0; i < wider->len; i++)
        symbols_intern(loads, (Text){(const char *)&g_array_index(wider, GroupStatistics, i),
                                     3 * sizeof(Symbol)});
    progress_stage(1);
    for (guint i = 0; i < groups->len && progress_report(i, groups->len); i++) {
        GroupStatistics *group = &g_array_index(groups, GroupStatistics, i);
        const Symbol index = symbols_intern(loads, (Text){(const char *)group, 3 * sizeof(Symbol)});
        group->busy = index <= members->len ? load_of(run, members->pdata[index - 1], period) : 0;
        bitset_put(&listed, index - 1, true);
    }
    symbols_free(loads);
    for (guint i = 0; grouping == GROUP_BY_MODULE && i < wider->len; i++) {
        if (!bitset_has(&listed, i))
            add_only_busy(groups, g_array_index(wider, GroupStatistics, i).to,
                          load_of(run, members->pdata[i], period));
    }
}

static int unreceived_last(const void *a, const void *b)
{
    return (((const GroupStatistics *)a)->to == SYMBOL_NONE) -
           (((const GroupStatistics *)b)->to == SYMBOL_NONE);
}

/* What has no receiver is no module's load. */
static void set_unreceived_apart(GArray *groups, Grouping grouping)
{
    for (guint i = 0; grouping != GROUP_BY_NAME && i < groups->len; i++) {
        GroupStatistics *group = &g_array_index(groups, GroupStatistics, i);
        group->busy = group->to == SYMBOL_NONE ? -1 : group->busy;
    }
    if (grouping == GROUP_BY_MODULE)
        g_array_sort(groups, unreceived_last);
}

GArray *statistics_compute(const Run *run, const Matches *matches, Grouping grouping)
{
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(GroupStatistics));
    g_autoptr(GPtrArray) members = sort_into_groups(run, matches_set(matches), grouping, groups);
    Interval period = {0, 0};
    if (run_duration(run) != NANOS_UNKNOWN) {
        const Interval bounds = query_time_bounds(matches_query(matches));
        const Nanos start = nanos_floor(run_period(run).start, run_tick(run));
        period = (Interval){MAX(start, bounds.start), MIN(start + run_duration(run), bounds.end)};
    }
    progress_stage(0.6);
    for (guint i = 0; i < groups->len && progress_report(i, groups->len); i++) {
        GroupStatistics *group = &g_array_index(groups, GroupStatistics, i);
        measure(run, members->pdata[i], group);
        group->rate = period.end > period.start ? (double)group->count * NANOS_SECOND /
                                                      (double)(period.end - period.start)
                                                : -1;
        group->busy = -1;
    }
    if (period.end > period.start)
        add_loads(run, matches, grouping, period, groups);
    set_unreceived_apart(groups, grouping);
    return groups;
}
