#include "report/traces.h"

#include <gsl/gsl_statistics_double.h>

Trace trace_new(const Run *run, DeliveryId id, Direction direction, bool happened_before)
{
    if (!happened_before)
        return (Trace){direction == DIRECTION_BACK ? flow_causes(run, id)
                                                   : flow_effects(run, id, G_MAXUINT),
                       NULL, flow_awaited_queries(run)};
    const Trace trace = {g_array_new(FALSE, FALSE, sizeof(Hop)), lamport_clocks(run),
                         flow_awaited_queries(run)};
    g_autoptr(Cone) cone = cone_new(run, id, direction);
    FOR_EACH_DELIVERY (other, &run->deliveries) {
        if (cone_holds(cone, other))
            g_array_append_vals(trace.hops, &(Hop){other, 0}, 1);
    }
    return trace;
}

void trace_clear(Trace *trace)
{
    g_clear_pointer(&trace->hops, g_array_unref);
    g_free(trace->clocks);
    g_clear_pointer(&trace->awaited, g_array_unref);
}

static void add_durations(Record *record, const Run *run, DeliveryId id, Nanos blocked)
{
    record_add(record, "queued",
               value_marked(value_duration(run_queued(run, id)), run_queued_is_inferred(run, id)));
    record_add(record, "took",
               value_marked(value_duration(run_elapsed(run, id, STAGE_STARTED, STAGE_ENDED)),
                            run_took_is_inferred(run, id)));
    record_add(record, "blocked",
               value_marked(value_duration(blocked), blocked > 0 && run_took_is_inferred(run, id)));
}

void record_add_durations(Record *record, const Run *run, DeliveryId id)
{
    add_durations(record, run, id, flow_blocked(run, id));
}

void record_add_hop(Record *record, const Run *run, const Trace *trace, Hop hop)
{
    add_durations(record, run, hop.id, flow_blocked_among(run, trace->awaited, hop.id));
    if (trace->clocks)
        record_add(record, "clock", value_count(trace->clocks[hop.id - run->deliveries.forgotten]));
    else
        record_add(record, "depth", value_count(hop.depth));
}

static const Carrier *carrier_at(const GArray *carriers, guint index)
{
    return &g_array_index(carriers, Carrier, index);
}

void record_add_carrier(Record *record, const Run *run, const GArray *carriers, guint index,
                        GString *caption)
{
    const Carrier *carrier = carrier_at(carriers, index);
    g_autofree char *field =
        field_path_caption(carrier->path, run, run_route(run, carrier->id)->name);
    record_add(record, "field", value_text(text_of_string(g_string_assign(caption, field))));
    record_add(record, "age", value_duration(lineage_age(run, carriers, index)));
    record_add(record, "held",
               value_duration(index > 0 ? lineage_held(run, carriers, index) : NANOS_UNKNOWN));
}

static void append_name(GString *text, const Run *run, Symbol name, const char *after)
{
    text_append_printable(text, run_text(run, name));
    g_string_append(text, after);
}

static Nanos median_age(const Series *ages, guint first, guint count)
{
    g_autofree double *values = g_new(double, count);
    for (guint i = 0; i < count; i++)
        values[i] = series_point(ages, first + i)->value;
    return (Nanos)gsl_stats_select(values, 1, count, count / 2);
}

/* Compares the first tenth of the run with the last. */
static void append_trend(GString *text, const Run *run, const Series *ages)
{
    const guint count = ages->points->len;
    const guint tenth = count / 10;
    if (tenth == 0)
        return;
    const Nanos early = median_age(ages, 0, tenth);
    const Nanos late = median_age(ages, count - tenth, tenth);
    if (ABS(late - early) > MAX(MIN(early, late) / 4, 2 * run_tick(run)))
        g_string_append_printf(
            text, " The median age %s from %s in the first tenth of the run to %s in the last.",
            late > early ? "grows" : "falls", nanos_as_duration(early).text,
            nanos_as_duration(late).text);
    else
        g_string_append_printf(text, " The age is about %s at the start and at the end of the run.",
                               nanos_as_duration(late).text);
}

char *lineage_in_words(const Run *run, const GArray *carriers, const Series *ages)
{
    if (carriers->len < 2)
        return g_strdup(
            carriers->len == 0
                ? "Its payload has no such field."
                : "No message that its sender had received carries this value, so it begins here.");
    const Route *origin = run_route(run, carrier_at(carriers, carriers->len - 1)->id);
    const Nanos age = lineage_age(run, carriers, 0);
    GString *text = g_string_new(NULL);
    append_name(text, run, run_route(run, carrier_at(carriers, 0)->id)->name,
                " carries data from a ");
    append_name(text, run, origin->name, age == NANOS_UNKNOWN ? "." : "");
    if (age == NANOS_UNKNOWN)
        return g_string_free(text, FALSE);
    g_string_append_printf(text, " that was sent %s before it. ", nanos_as_duration(age).text);
    guint longest = 1;
    for (guint i = 2; i < carriers->len; i++)
        longest =
            lineage_held(run, carriers, i) > lineage_held(run, carriers, longest) ? i : longest;
    const DeliveryId held = carrier_at(carriers, longest)->id;
    const Nanos holding = lineage_held(run, carriers, longest);
    guint queued = 1;
    for (guint i = 2; i < carriers->len; i++)
        queued = run_queued(run, carrier_at(carriers, i)->id) >
                         run_queued(run, carrier_at(carriers, queued)->id)
                     ? i
                     : queued;
    const DeliveryId waiter = carrier_at(carriers, queued)->id;
    if (run_queued(run, waiter) > holding) {
        g_string_append_printf(text, "It waited longest, %s, in the queue of ",
                               nanos_as_duration(run_queued(run, waiter)).text);
        append_name(text, run, run_route(run, waiter)->to, ".");
    } else if (holding != NANOS_UNKNOWN) {
        append_name(text, run, run_route(run, held)->to, " held it longest, for ");
        g_string_append_printf(text, "%s.", nanos_as_duration(holding).text);
    }
    append_trend(text, run, ages);
    return g_string_free(text, FALSE);
}

Record shape_record(const Shapes *shapes, const Shape *shape, GString *difference)
{
    const Run *run = shapes->run;
    const DeliveryId root = shape ? shape_root(shape, 0) : DELIVERY_NONE;
    const Route *route = shape ? run_route(run, root) : &(Route){0};
    g_autofree char *words = shape ? shape_difference(run, shape) : g_strdup("");
    Record record = {0};
    record_add(&record, "count", value_count(shape ? shape->roots->len : 0));
    record_add(&record, "of", value_count(shape ? shape->family_size : 0));
    record_add(&record, "name", value_text(run_text(run, route->name)));
    record_add(&record, "from", value_text(run_text(run, route->from)));
    record_add(&record, "to", value_text(run_text(run, route->to)));
    record_add(&record, "size", value_count(shape ? shape->size : 0));
    record_add(&record, "id", value_ordinal(root));
    record_add(
        &record, "line",
        value_ordinal(
            delivery_exists(&run->deliveries, root)
                ? log_text_place(run->text, delivery_line(&run->deliveries, root, STAGE_SENT)).line
                : 0));
    record_add(&record, "difference",
               value_text(text_of_string(g_string_assign(difference, words))));
    return record;
}
