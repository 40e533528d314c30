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

/* Going through one group at a time would miss the cache at every delivery, and holding the values
 * of all would take much memory. So each pass over the run gathers about this share of them. */
enum { PASSES = 4 };

typedef struct {
    GArray *groups;  /* of GroupStatistics; only their keys and counts are set at first */
    guint *of_route; /* a group's index plus one */
    const Bitset *chosen;
} Partition;

static void partition_clear(Partition *partition)
{
    g_clear_pointer(&partition->groups, g_array_unref);
    g_free(partition->of_route);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Partition, partition_clear)

static GroupStatistics *group_at(const Partition *partition, guint index)
{
    return &g_array_index(partition->groups, GroupStatistics, index);
}

static Partition sort_into_groups(const Run *run, const Bitset *chosen, Grouping grouping)
{
    const Partition partition = {g_array_new(FALSE, FALSE, sizeof(GroupStatistics)),
                                 g_new0(guint, run->routes->len + 1), chosen};
    Symbols *keys = symbols_new(NULL);
    BITSET_FOR_EACH (id, chosen) {
        guint *group = &partition.of_route[delivery_route(&run->deliveries, id)];
        if (*group == 0) {
            const Route *route = run_route(run, id);
            const Symbol key[] = {
                grouping == GROUP_BY_MESSAGE || grouping == GROUP_BY_NAME ? route->name
                                                                          : SYMBOL_NONE,
                grouping == GROUP_BY_MESSAGE || grouping == GROUP_BY_LINK ? route->from
                                                                          : SYMBOL_NONE,
                grouping != GROUP_BY_NAME ? route->to : SYMBOL_NONE,
            };
            *group = symbols_intern(keys, (Text){(const char *)key, sizeof key});
            if (*group > partition.groups->len) {
                const GroupStatistics fresh = {.name = key[0], .from = key[1], .to = key[2]};
                g_array_append_val(partition.groups, fresh);
            }
        }
        group_at(&partition, *group - 1)->count++;
    }
    symbols_free(keys);
    return partition;
}

/* Something to work out for each group, from two arrays that its deliveries add to. */
typedef struct {
    guint item_size;
    void (*add)(const Run *run, DeliveryId id, GroupStatistics *group, GArray *const values[2]);
    void (*conclude)(GroupStatistics *group, GArray *const values[2], Interval period);
} Figure;

/* The groups from `first` up to the one returned make one pass. */
static guint end_of_pass(const Partition *partition, guint first, uint32_t room)
{
    guint end = first + 1;
    for (uint64_t count = group_at(partition, first)->count;
         end < partition->groups->len && (count += group_at(partition, end)->count) <= room;)
        end++;
    return end;
}

static void work_out(const Run *run, const Partition *partition, const Figure *figure,
                     Interval period)
{
    const guint count = partition->groups->len;
    const uint32_t room = deliveries_kept(&run->deliveries) / PASSES;
    for (guint first = 0, end; first < count && progress_report(first, count); first = end) {
        end = end_of_pass(partition, first, room);
        g_autoptr(GPtrArray) arrays = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
        for (guint i = 0; i < 2 * (end - first); i++)
            g_ptr_array_add(arrays, g_array_new(FALSE, FALSE, figure->item_size));
        GArray *const *values = (GArray *const *)arrays->pdata;
        BITSET_FOR_EACH (id, partition->chosen) {
            const guint index = partition->of_route[delivery_route(&run->deliveries, id)] - 1;
            if (index >= first && index < end)
                figure->add(run, id, group_at(partition, index),
                            values + 2 * (size_t)(index - first));
        }
        for (guint index = first; index < end; index++)
            figure->conclude(group_at(partition, index), values + 2 * (size_t)(index - first),
                             period);
    }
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

static void add_times(const Run *run, DeliveryId id, GroupStatistics *group,
                      GArray *const values[2])
{
    const Deliveries *all = &run->deliveries;
    group->faults += outcome_is_fault(delivery_outcome(all, id));
    group->inferred_times += run_queued_is_inferred(run, id) || run_took_is_inferred(run, id);
    group->queued_is_inferred |= span_was_started(all, id) && run_queued_is_inferred(run, id);
    group->took_is_inferred |= run_took_is_inferred(run, id);
    add_known(values[0], run_elapsed(run, id, STAGE_SENT, STAGE_STARTED));
    add_known(values[1], run_elapsed(run, id, STAGE_STARTED, STAGE_ENDED));
}

static void conclude_times(GroupStatistics *group, GArray *const values[2], Interval period)
{
    group->queued = percentiles(values[0]);
    group->took = percentiles(values[1]);
    group->rate = period.end > period.start
                      ? (double)group->count * NANOS_SECOND / (double)(period.end - period.start)
                      : -1;
    group->busy = -1;
}

static void add_handler(const Run *run, DeliveryId id, G_GNUC_UNUSED GroupStatistics *group,
                        GArray *const values[2])
{
    const Interval busy = span_busy(run, id);
    if (span_was_started(&run->deliveries, id))
        g_array_append_val(values[0], busy);
}

static void conclude_load(GroupStatistics *group, GArray *const values[2], Interval period)
{
    group->busy = (double)covered_time(values[0], period) / (double)(period.end - period.start);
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
    g_auto(Partition) partition = sort_into_groups(run, &chosen, grouping);
    const GArray *wider = partition.groups;
    progress_stage(1);
    work_out(run, &partition, &(Figure){sizeof(Interval), add_handler, conclude_load}, period);
    g_auto(Bitset) listed = {0};
    Symbols *loads = symbols_new(NULL);
    for (guint i = 0; i < wider->len; i++)
        symbols_intern(loads, (Text){(const char *)&g_array_index(wider, GroupStatistics, i),
                                     3 * sizeof(Symbol)});
    for (guint i = 0; i < groups->len; i++) {
        GroupStatistics *group = &g_array_index(groups, GroupStatistics, i);
        const Symbol index = symbols_intern(loads, (Text){(const char *)group, 3 * sizeof(Symbol)});
        group->busy = index <= wider->len ? group_at(&partition, index - 1)->busy : 0;
        bitset_put(&listed, index - 1, true);
    }
    symbols_free(loads);
    for (guint i = 0; grouping == GROUP_BY_MODULE && i < wider->len; i++) {
        if (!bitset_has(&listed, i))
            add_only_busy(groups, group_at(&partition, i)->to, group_at(&partition, i)->busy);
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
    g_auto(Partition) partition = sort_into_groups(run, matches_set(matches), grouping);
    Interval period = {0, 0};
    if (run_duration(run) != NANOS_UNKNOWN) {
        const Interval bounds = query_time_bounds(matches_query(matches));
        const Nanos start = nanos_floor(run_period(run).start, run_tick(run));
        period = (Interval){MAX(start, bounds.start), MIN(start + run_duration(run), bounds.end)};
    }
    progress_stage(0.6);
    work_out(run, &partition, &(Figure){sizeof(double), add_times, conclude_times}, period);
    GArray *groups = g_steal_pointer(&partition.groups);
    if (period.end > period.start)
        add_loads(run, matches, grouping, period, groups);
    set_unreceived_apart(groups, grouping);
    return groups;
}
