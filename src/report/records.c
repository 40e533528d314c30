#include "report/records.h"

#include "base/error.h"
#include "model/delivery_text.h"

static void *list_inferred_fields(void *lists)
{
    for (unsigned bits = 0; bits < 1U << INFERRED_FIELD_COUNT; bits++) {
        Caption *list = (Caption *)lists + bits;
        for (unsigned i = 0; i < INFERRED_FIELD_COUNT; i++) {
            if (bits & 1U << i) {
                g_strlcat(list->text, *list->text ? " " : "", sizeof list->text);
                g_strlcat(list->text, inferred_field_name(i), sizeof list->text);
            }
        }
    }
    return lists;
}

Value inferred_fields_value(Inferred inferred)
{
    static Caption lists[1U << INFERRED_FIELD_COUNT];
    static GOnce once = G_ONCE_INIT;
    g_once(&once, list_inferred_fields, lists);
    return (Value){VALUE_WORDS, .text = text_of(lists[inferred].text)};
}

static FilePlace first_place(const Run *run, DeliveryId id)
{
    return id == DELIVERY_NONE
               ? (FilePlace){0}
               : log_text_place(run->text, delivery_line(&run->deliveries, id, STAGE_SENT));
}

/* What a delivery's record is made of; all zero for a blank one. */
typedef struct {
    DeliveryId id, parent;
    uint32_t line, parent_line;
    Text file, kind, name, from, to, outcome, data;
    Nanos times[STAGE_COUNT];
    Inferred inferred;
} DeliveryFacts;

static void put_delivery(const DeliveryFacts *facts, Record *record)
{
    record->count = 0;
    record_add(record, "id", value_ordinal(facts->id));
    record_add(record, "parent", value_ordinal(facts->parent));
    record_add(record, "file", value_text(facts->file));
    record_add(record, "line", value_ordinal(facts->line));
    record_add(record, "kind", value_text(facts->kind));
    record_add(record, "name", value_text(facts->name));
    record_add(record, "from", value_text(facts->from));
    record_add(record, "to", value_text(facts->to));
    record_add(record, "sent", value_nanos(facts->times[STAGE_SENT]));
    record_add(record, "started", value_nanos(facts->times[STAGE_STARTED]));
    record_add(record, "ended", value_nanos(facts->times[STAGE_ENDED]));
    record_add(record, "outcome", value_text(facts->outcome));
    record_add(record, "parent_line", value_ordinal(facts->parent_line));
    record_add(record, "inferred", inferred_fields_value(facts->inferred));
    record_add(record, "data", value_text(facts->data));
}

bool delivery_record(const Run *run, DeliveryId id, GString *payload, Record *record,
                     GError **error)
{
    const bool read = delivery_text_read(run, id, delivery_text_data(run, id), payload, error);
    const Deliveries *all = &run->deliveries;
    const Route *route = run_route(run, id);
    const DeliveryFacts facts = {
        .id = id,
        .parent = delivery_parent(all, id),
        .line = first_place(run, id).line,
        .parent_line = first_place(run, delivery_parent(all, id)).line,
        .file = text_of(log_text_source_name(run->text, route->source)),
        .kind = run_text(run, route->kind),
        .name = run_text(run, route->name),
        .from = run_text(run, route->from),
        .to = run_text(run, route->to),
        .outcome = text_of(outcome_name(delivery_outcome(all, id))),
        .data = read ? text_of_string(payload) : (Text){0},
        .times = {run_time(run, id, STAGE_SENT), run_time(run, id, STAGE_STARTED),
                  run_time(run, id, STAGE_ENDED)},
        .inferred = delivery_inferred(all, id),
    };
    put_delivery(&facts, record);
    return read;
}

Record delivery_record_blank(void)
{
    Record record;
    put_delivery(&(DeliveryFacts){0}, &record);
    return record;
}

static Record put_module(const Row *row, Text name, double load)
{
    Record record = {0};
    record_add(&record, "name", value_text(name));
    record_add(&record, "received", value_count(row->received));
    record_add(&record, "sent", value_count(row->sent));
    record_add(&record, "busy", value_share(load));
    record_add(&record, "max_queued", value_duration(load < 0 ? NANOS_UNKNOWN : row->longest_wait));
    record_add(&record, "max_depth", value_count(row->deepest_queue));
    record_add(&record, "longest_waiter", value_ordinal(row->longest_waiter));
    record_add(&record, "faults", value_count(row->fault_count));
    record_add(&record, "crashes", value_count(row->crash_count));
    return record;
}

Record module_record(const Run *run, const Row *row)
{
    return put_module(row, run_text(run, row->module), row_load(row, run));
}

Record module_record_blank(void)
{
    return put_module(&(Row){0}, (Text){0}, -1);
}

Record run_record(const Run *run)
{
    uint64_t unread = 0;
    uint64_t output = 0;
    for (SourceId source = 0; source < run->sources->len; source++) {
        unread += run_source(run, source)->unread_lines;
        output += run_source(run, source)->output_lines;
    }
    const Nanos duration = run_duration(run);
    const bool timed = duration != NANOS_UNKNOWN;
    const Nanos start = timed ? nanos_floor(run_period(run).start, run_tick(run)) : NANOS_UNKNOWN;
    Record record = {0};
    record_add(&record, "reader",
               value_text(text_of(run->sources->len > 0 ? run_main_source(run)->reader : "")));
    record_add(&record, "deliveries", value_count(run_listed_count(run)));
    record_add(&record, "lines", value_count(log_text_line_count(run->text)));
    record_add(&record, "unread_lines", value_count(unread));
    record_add(&record, "output_lines", value_count(output));
    record_add(&record, "start", value_nanos(start));
    record_add(&record, "duration", value_duration(duration));
    record_add(&record, "resolution", value_duration(timed ? run_tick(run) : NANOS_UNKNOWN));
    return record;
}

Record place_record(const Run *run, LineNumber line)
{
    const FilePlace place = log_text_place(run->text, line);
    Record record = {0};
    record_add(&record, "file", value_text(text_of(log_text_source_name(run->text, place.source))));
    record_add(&record, "line", value_count(place.line));
    return record;
}
