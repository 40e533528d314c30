#include "report/table_fields.h"

#include "analysis/spans.h"
#include "model/traits.h"

struct TableFields {
    const Run *run;
    GHashTable *changes; /* a delivery to the GString of the module events that it carries */
    GString *traits;
};

static void free_string(void *string)
{
    g_string_free(string, TRUE);
}

static DeliveryId last_listed(const Run *run)
{
    DeliveryId id = run->deliveries.count;
    while (id > run->deliveries.forgotten && !run_lists(run, id))
        id--;
    return id;
}

static GString *changes_of(const TableFields *fields, DeliveryId id)
{
    if (!g_hash_table_contains(fields->changes, GUINT_TO_POINTER(id)))
        g_hash_table_insert(fields->changes, GUINT_TO_POINTER(id), g_string_new(NULL));
    return g_hash_table_lookup(fields->changes, GUINT_TO_POINTER(id));
}

static void add_timed_word(GString *words, const char *word, Nanos time)
{
    g_string_append_printf(words, "%s%s@%s", words->len > 0 ? " " : "", word,
                           nanos_as_seconds(time).text);
}

/* What a table's reader would not conclude from the times and the outcome. */
static void add_stage_traits(const Run *run, DeliveryId id, GString *traits)
{
    const Deliveries *all = &run->deliveries;
    const Outcome outcome = delivery_outcome(all, id);
    const Nanos end = delivery_position(all, id, STAGE_ENDED);
    if (outcome == OUTCOME_LOST && run->axis == AXIS_TIME && end != NANOS_UNKNOWN)
        add_timed_word(traits, "until", nanos_floor(end, run_tick(run)));
    if (!span_was_started(all, id) && outcome != OUTCOME_LOST && outcome != OUTCOME_OPEN &&
        outcome != OUTCOME_DROPPED)
        g_string_append(traits, traits->len > 0 ? " unstarted" : "unstarted");
}

TableFields *table_fields_new(const Run *run)
{
    const TableFields fields = {run, g_hash_table_new_full(NULL, NULL, NULL, free_string),
                                g_string_new(NULL)};
    g_autofree DeliveryId *successors = module_events_successors(run);
    const DeliveryId last = last_listed(run);
    const Interval ends = run_unmarked_ends(run);
    if (ends.start != NANOS_UNKNOWN)
        add_timed_word(changes_of(&fields, run->deliveries.forgotten + 1), "start", ends.start);
    for (guint i = 0; i < run->module_events->len; i++) {
        const ModuleEvent *event = &g_array_index(run->module_events, ModuleEvent, i);
        if (module_event_is_listed(run, event))
            module_event_write(
                run, event,
                changes_of(&fields, successors[i] != DELIVERY_NONE ? successors[i] : last));
    }
    if (ends.end != NANOS_UNKNOWN)
        add_timed_word(changes_of(&fields, last), "end", ends.end);
    return g_memdup2(&fields, sizeof fields);
}

void table_fields_free(TableFields *fields)
{
    g_hash_table_unref(fields->changes);
    g_string_free(fields->traits, TRUE);
    g_free(fields);
}

void table_fields_add(TableFields *fields, DeliveryId id, Record *record)
{
    const Run *run = fields->run;
    const bool blank = id == DELIVERY_NONE;
    const GString *changes = g_hash_table_lookup(fields->changes, GUINT_TO_POINTER(id));
    route_traits_write(blank ? &(Route){0} : run_route(run, id), fields->traits);
    if (!blank)
        add_stage_traits(run, id, fields->traits);
    record_add(record, "enclosing",
               value_ordinal(blank ? DELIVERY_NONE : delivery_enclosing(&run->deliveries, id)));
    record_add(record, "traits", (Value){VALUE_WORDS, .text = text_of_string(fields->traits)});
    record_add(record, "changes",
               (Value){VALUE_WORDS, .text = text_of(changes ? changes->str : "")});
}
