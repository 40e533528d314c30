#include "analysis/series.h"

#include "analysis/lineage.h"
#include "analysis/stand_in.h"
#include "base/error.h"
#include "base/progress.h"
#include "model/delivery_text.h"

#include <math.h>

enum { AGE_SAMPLES = 1000, FEWEST_TO_SKETCH = 100000, SKETCH_COLUMNS = 2048, SKETCH_ROWS = 512 };

static Series *series_new(const Run *run, const char *measure, bool is_duration)
{
    const Series empty = {
        run,      g_strdup(measure), is_duration, g_array_new(FALSE, FALSE, sizeof(Point)),
        INFINITY, -INFINITY,         NULL};
    return g_memdup2(&empty, sizeof empty);
}

void series_free(Series *series)
{
    g_free(series->measure);
    g_array_unref(series->points);
    g_clear_pointer(&series->sketch, g_array_unref);
    g_free(series);
}

static bool is_sent_at_wild_time(const Run *run, DeliveryId id)
{
    return position_is_wild(run, delivery_position(&run->deliveries, id, STAGE_SENT));
}

/* One point at a wild time would squeeze all the others into one column. */
static Nanos position_of(const Run *run, DeliveryId id)
{
    return is_sent_at_wild_time(run, id)
               ? CLAMP(stand_in_for_stage(run, id, STAGE_SENT), run->extent.start, run->extent.end)
               : delivery_position(&run->deliveries, id, STAGE_SENT);
}

static void add_point(Series *series, DeliveryId id, double value, bool stands_out)
{
    const Point point = {position_of(series->run, id), value, id, stands_out};
    g_array_append_val(series->points, point);
    series->least = MIN(series->least, value);
    series->most = MAX(series->most, value);
}

static bool is_fault(const Run *run, DeliveryId id)
{
    return outcome_is_fault(delivery_outcome(&run->deliveries, id));
}

static void add_duration(Series *series, DeliveryId id, Nanos duration)
{
    if (duration != NANOS_UNKNOWN)
        add_point(series, id, (double)duration, is_fault(series->run, id));
}

static bool goes_on(const Run *run, DeliveryId id)
{
    return progress_report(id, run->deliveries.count);
}

static void add_periods(Series *series, const Bitset *chosen)
{
    const Run *run = series->run;
    g_autofree DeliveryId *previous = g_new0(DeliveryId, run->routes->len + 1);
    BITSET_FOR_EACH (id, chosen) {
        if (!goes_on(run, id))
            break;
        DeliveryId *last = &previous[delivery_route(&run->deliveries, id)];
        if (run_time(run, id, STAGE_SENT) == NANOS_UNKNOWN)
            continue;
        const bool is_wild = is_sent_at_wild_time(run, id);
        if (*last != DELIVERY_NONE && !is_wild)
            add_duration(series, id,
                         run_time(run, id, STAGE_SENT) - run_time(run, *last, STAGE_SENT));
        *last = is_wild ? DELIVERY_NONE : id;
    }
}

static bool add_fields(Series *series, const Bitset *chosen, GError **error)
{
    const Run *run = series->run;
    g_auto(FieldName) field = {0};
    if (!field_name_parse(&field, series->measure, error) || !field_name_check(&field, run, error))
        return false;
    g_autoptr(GString) payload = g_string_new(NULL);
    BITSET_FOR_EACH (id, chosen) {
        if (!goes_on(run, id))
            break;
        FieldPath path;
        Text text;
        long double number = 0;
        if (!field_name_resolve(&field, run, run_route(run, id)->name, &path))
            continue;
        if (!delivery_text_read(run, id, delivery_text_data(run, id), payload, error))
            return false;
        if (payload_field(text_of_string(payload), path, &text) && payload_number(text, &number) &&
            fabsl(number) < 1e150)
            add_point(series, id, (double)number, is_fault(run, id));
    }
    return true;
}

Series *series_of_matches(const Run *run, const Matches *matches, const char *measure,
                          GError **error)
{
    const bool is_field = g_ascii_strncasecmp(measure, "data", 4) == 0;
    const bool is_queued = g_ascii_strcasecmp(measure, "queued") == 0;
    g_autoptr(Series) series = series_new(run, measure, !is_field);
    progress_stage(1);
    if (is_field)
        return add_fields(series, matches_set(matches), error) ? g_steal_pointer(&series) : NULL;
    if (g_ascii_strcasecmp(measure, "period") == 0) {
        add_periods(series, matches_set(matches));
    } else if (is_queued || g_ascii_strcasecmp(measure, "took") == 0) {
        BITSET_FOR_EACH (id, matches_set(matches)) {
            if (!goes_on(run, id))
                break;
            add_duration(series, id,
                         is_queued ? run_queued(run, id)
                                   : run_elapsed(run, id, STAGE_STARTED, STAGE_ENDED));
        }
    } else {
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                    "Expected queued, took, period or a payload field such as data[0], not \"%s\".",
                    measure);
        return NULL;
    }
    return g_steal_pointer(&series);
}

Series *series_of_ages(const Run *run, const GArray *carriers)
{
    const Deliveries *all = &run->deliveries;
    Series *series = series_new(run, "age", true);
    if (carriers->len < 2)
        return series;
    const DeliveryId model = g_array_index(carriers, Carrier, 0).id;
    const Route *wanted = run_route(run, model);
    g_autoptr(GArray) alike = g_array_new(FALSE, FALSE, sizeof(DeliveryId));
    FOR_EACH_DELIVERY (id, all) {
        const Route *route = run_route(run, id);
        if (route->name == wanted->name && route->from == wanted->from && route->to == wanted->to &&
            run_lists(run, id))
            g_array_append_val(alike, id);
    }
    g_autoptr(GArray) repeated = g_array_new(FALSE, FALSE, sizeof(Carrier));
    const guint stride = alike->len / AGE_SAMPLES + 1;
    progress_stage(1);
    for (guint i = 0; i < alike->len && progress_report(i, alike->len); i++) {
        const DeliveryId id = g_array_index(alike, DeliveryId, i);
        if ((i % stride == 0 || id == model) && lineage_repeat(run, carriers, id, repeated))
            add_duration(series, id, lineage_age(run, repeated, 0));
    }
    return series;
}

static int log_order(const void *a, const void *b)
{
    return (((const Point *)a)->id > ((const Point *)b)->id) -
           (((const Point *)a)->id < ((const Point *)b)->id);
}

Series *series_of_trees(const Shapes *shapes, const Shape *shape)
{
    const bool timed = shapes->run->axis == AXIS_TIME;
    Series *series = series_new(shapes->run, timed ? "duration" : "deliveries", timed);
    for (guint i = 0; i < shapes->shapes->len; i++) {
        const Shape *member = shapes->shapes->pdata[i];
        for (guint j = 0; member->usual == shape->usual && j < member->roots->len; j++) {
            const Nanos duration = g_array_index(member->durations, Nanos, j);
            if (!timed || duration != NANOS_UNKNOWN)
                add_point(series, shape_root(member, j),
                          timed ? (double)MAX(duration, 0) : member->size,
                          shape_is_unusual(member));
        }
    }
    g_array_sort(series->points, log_order);
    return series;
}

Series *series_sketch(Series *series)
{
    if (!series || series->points->len < FEWEST_TO_SKETCH)
        return series;
    Interval times = {NANOS_FOREVER, NANOS_UNKNOWN};
    for (guint i = 0; i < series->points->len; i++) {
        times.start = MIN(times.start, series_point(series, i)->position);
        times.end = MAX(times.end, series_point(series, i)->position);
    }
    const double across = (SKETCH_COLUMNS - 1) / MAX((double)(times.end - times.start), 1);
    const double up = (SKETCH_ROWS - 1) / MAX(series->most - series->least, 1e-100);
    g_auto(Bitset) taken = {0};
    series->sketch = g_array_new(FALSE, FALSE, sizeof(Point));
    for (guint i = 0; i < series->points->len; i++) {
        const Point *point = series_point(series, i);
        const uint32_t column = (uint32_t)((double)(point->position - times.start) * across);
        const uint32_t row = (uint32_t)((point->value - series->least) * up);
        const uint32_t cell = (column * SKETCH_ROWS + row) * 2 + point->stands_out;
        if (!bitset_has(&taken, cell))
            g_array_append_vals(series->sketch, point, 1);
        bitset_put(&taken, cell, true);
    }
    return series;
}

const Point *series_point_of(const Series *series, DeliveryId id)
{
    guint index = 0;
    return g_array_binary_search(series->points, &(Point){.id = id}, log_order, &index)
               ? series_point(series, index)
               : NULL;
}

DeliveryId series_step(const Series *series, DeliveryId from, int offset)
{
    const int64_t count = series->points->len;
    if (count == 0)
        return DELIVERY_NONE;
    const Point *point = series_point_of(series, from);
    const int64_t outside = offset > 0 ? -1 : count;
    const int64_t index = (point ? point - series_point(series, 0) : outside) + offset;
    return series_point(series, (guint)CLAMP(index, 0, count - 1))->id;
}

DeliveryId series_peak(const Series *series)
{
    for (guint i = 0; i < series->points->len; i++) {
        if (series_point(series, i)->value >= series->most)
            return series_point(series, i)->id;
    }
    return DELIVERY_NONE;
}

double round_number_above(double least)
{
    const double power = pow(10, floor(log10(least)));
    static const double factors[] = {1, 2, 5};
    for (size_t i = 0; i < G_N_ELEMENTS(factors); i++) {
        if (factors[i] * power >= least)
            return factors[i] * power;
    }
    return 10 * power;
}

GArray *series_histogram(const Series *series, guint most_bins)
{
    GArray *bins = g_array_new(FALSE, TRUE, sizeof(Bin));
    if (series->points->len == 0)
        return bins;
    const double spread = series->most - series->least;
    const double finest = series->is_duration
                              ? (double)run_tick(series->run)
                              : MAX(fabs(series->most) * 1e-12, spread > 0 ? 1e-100 : 1);
    const double width = round_number_above(MAX(spread / MAX(most_bins, 1), finest));
    /* The nudge keeps a value on a bin's edge from falling below it through rounding. */
    const double first = floor(series->least / width + 1e-9);
    g_array_set_size(bins, (guint)(floor(series->most / width + 1e-9) - first) + 1);
    g_autofree double *greatest = g_new0(double, bins->len);
    for (guint i = 0; i < series->points->len; i++) {
        const Point *point = series_point(series, i);
        const guint index = (guint)(floor(point->value / width + 1e-9) - first);
        Bin *bin = &g_array_index(bins, Bin, index);
        if (bin->count++ == 0 || point->value > greatest[index]) {
            greatest[index] = point->value;
            bin->greatest = point->id;
        }
    }
    for (guint i = 0; i < bins->len; i++) {
        g_array_index(bins, Bin, i).from = (first + i) * width;
        g_array_index(bins, Bin, i).to = (first + i + 1) * width;
    }
    return bins;
}
