#include "report/figures.h"

#include <math.h>

static const char *const queued_names[] = {"queued_p50", "queued_p90", "queued_p99", "queued_max"};
static const char *const took_names[] = {"took_p50", "took_p90", "took_p99", "took_max"};

static void add_percentiles(Record *record, const char *const *names, Percentiles percentiles,
                            bool inferred)
{
    const Nanos values[] = {percentiles.p50, percentiles.p90, percentiles.p99, percentiles.max};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        record_add(record, names[i], value_marked(value_duration(values[i]), inferred));
}

Record statistics_record(const Run *run, const GroupStatistics *group, Grouping grouping)
{
    Record record = {0};
    if (grouping == GROUP_BY_MESSAGE || grouping == GROUP_BY_NAME)
        record_add(&record, "name", value_text(run_text(run, group->name)));
    if (grouping == GROUP_BY_MESSAGE || grouping == GROUP_BY_LINK)
        record_add(&record, "from", value_text(run_text(run, group->from)));
    if (grouping != GROUP_BY_NAME)
        record_add(&record, "to", value_text(run_text(run, group->to)));
    record_add(&record, "count", value_count(group->count));
    record_add(&record, "rate", group->rate < 0 ? value_unknown() : value_real(group->rate));
    record_add(&record, "busy", value_share(group->busy));
    add_percentiles(&record, queued_names, group->queued, group->queued_is_inferred);
    add_percentiles(&record, took_names, group->took, group->took_is_inferred);
    record_add(&record, "faults", value_count(group->faults));
    record_add(&record, "inferred", value_count(group->inferred_times));
    return record;
}

static Value value_in(const Series *series, double value)
{
    return series->is_duration ? value_duration(llround(value)) : value_real(value);
}

static bool is_inferred(const Series *series, DeliveryId id)
{
    const Run *run = series->run;
    if (g_ascii_strcasecmp(series->measure, "queued") == 0)
        return run_queued_is_inferred(run, id);
    if (g_ascii_strcasecmp(series->measure, "took") == 0)
        return run_took_is_inferred(run, id);
    return series->is_duration && (delivery_inferred(&run->deliveries, id) & INFERRED_SENT);
}

Record point_record(const Series *series, const Point *point)
{
    const Run *run = series->run;
    const bool known = point && delivery_exists(&run->deliveries, point->id);
    Record record = {0};
    record_add(&record, "id", value_ordinal(point ? point->id : DELIVERY_NONE));
    record_add(&record, "line",
               value_ordinal(known ? log_text_place(run->text, delivery_line(&run->deliveries,
                                                                             point->id, STAGE_SENT))
                                         .line
                                   : 0));
    record_add(
        &record, "sent",
        value_marked(value_nanos(known ? run_time(run, point->id, STAGE_SENT) : NANOS_UNKNOWN),
                     known && (delivery_inferred(&run->deliveries, point->id) & INFERRED_SENT)));
    record_add(&record, "value",
               point ? value_marked(value_in(series, point->value),
                                    known && is_inferred(series, point->id))
                     : value_unknown());
    return record;
}

Record bin_record(const Series *series, const Bin *bin)
{
    Record record = {0};
    record_add(&record, "from", value_in(series, bin ? bin->from : 0));
    record_add(&record, "to", value_in(series, bin ? bin->to : 0));
    record_add(&record, "count", value_count(bin ? bin->count : 0));
    return record;
}
