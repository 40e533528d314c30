#include "analysis/lineage.h"

#include "analysis/spans.h"
#include "base/progress.h"
#include "model/delivery_text.h"

enum {
    HOP_LIMIT = 64,
    FIELDS_COMPARED = 64,
    LOOK_BACK = 2000,         /* messages that one module received */
    SCAN_LIMIT = 1000000,     /* messages in all, while looking for those */
    SHORTEST_MOVED_VALUE = 4, /* a shorter one in another field is likelier a coincidence */
};

typedef struct {
    GString *text;
    GArray *fields;
} Payload;

static Payload payload_new(void)
{
    return (Payload){g_string_new(NULL), g_array_new(FALSE, FALSE, sizeof(PayloadField))};
}

static void payload_clear(Payload *payload)
{
    g_string_free(payload->text, TRUE);
    g_array_unref(payload->fields);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Payload, payload_clear)

static Text read_text(const Run *run, DeliveryId id, GString *text)
{
    return delivery_text_read(run, id, delivery_text_data(run, id), text, NULL)
               ? text_of_string(text)
               : text_of("");
}

static void read_payload(const Run *run, DeliveryId id, Payload *payload)
{
    payload_list_fields(read_text(run, id, payload->text), FIELDS_COMPARED, payload->fields);
}

static const PayloadField *field_at(const Payload *payload, guint index)
{
    return &g_array_index(payload->fields, PayloadField, index);
}

static bool same_path(FieldPath a, FieldPath b)
{
    return a.depth == b.depth && a.key == b.key &&
           memcmp(a.indexes, b.indexes, a.depth * sizeof *a.indexes) == 0;
}

static const PayloadField *find_value(const Payload *payload, FieldPath path, Text value)
{
    const PayloadField *moved = NULL;
    for (guint i = 0; i < payload->fields->len; i++) {
        const PayloadField *field = field_at(payload, i);
        if (!text_equal(field->value, value))
            continue;
        if (same_path(field->path, path))
            return field;
        if (!moved && value.length >= SHORTEST_MOVED_VALUE)
            moved = field;
    }
    return moved;
}

static guint shared_fields(const Payload *sent, const Payload *received)
{
    guint count = 0;
    for (guint i = 0; i < sent->fields->len; i++)
        count += field_at(sent, i)->is_leaf &&
                 find_value(received, field_at(sent, i)->path, field_at(sent, i)->value);
    return count;
}

/* Steps back through what the sender of `id` had been handed by the time that it sent it. */
typedef struct {
    const Run *run;
    DeliveryId id, at;
    guint found;
} Receipts;

static DeliveryId previous_receipt(Receipts *receipts, Symbol name)
{
    const Run *run = receipts->run;
    const Deliveries *all = &run->deliveries;
    const Symbol module = run_route(run, receipts->id)->from;
    while (receipts->found < LOOK_BACK && --receipts->at > all->forgotten &&
           receipts->id - receipts->at < SCAN_LIMIT && !progress_is_cancelled()) {
        const Route *route = run_route(run, receipts->at);
        if (route->to == module && (name == SYMBOL_NONE || route->name == name) &&
            span_was_started(all, receipts->at) &&
            delivery_position(all, receipts->at, STAGE_STARTED) <=
                delivery_position(all, receipts->id, STAGE_SENT)) {
            receipts->found++;
            return receipts->at;
        }
    }
    return DELIVERY_NONE;
}

/* Several messages may have held the value, as counters do. The one that shares the most other
 * fields is the source; among equals, the cause, and failing that the latest. */
static Carrier source_of(const Run *run, Carrier carrier)
{
    g_auto(Payload) sent = payload_new();
    g_auto(Payload) received = payload_new();
    Carrier best = {0};
    Text value;
    read_payload(run, carrier.id, &sent);
    if (!payload_field(text_of_string(sent.text), carrier.path, &value))
        return best;
    guint best_score = 0;
    Receipts receipts = {run, carrier.id, carrier.id, 0};
    for (DeliveryId id; (id = previous_receipt(&receipts, SYMBOL_NONE)) != DELIVERY_NONE;) {
        const Text text = read_text(run, id, received.text);
        if (!memmem(text.bytes, text.length, value.bytes, value.length))
            continue;
        payload_list_fields(text, FIELDS_COMPARED, received.fields);
        const PayloadField *field = find_value(&received, carrier.path, value);
        const guint score = field ? 2 * shared_fields(&sent, &received) + 1 +
                                        (id == delivery_parent(&run->deliveries, carrier.id))
                                  : 0;
        if (score > best_score) {
            best_score = score;
            best = (Carrier){id, field->path};
        }
    }
    return best;
}

static GArray *trace_field(const Run *run, Carrier carrier)
{
    GArray *carriers = g_array_new(FALSE, FALSE, sizeof(Carrier));
    for (; carrier.id != DELIVERY_NONE && carriers->len < HOP_LIMIT;
         carrier = source_of(run, carrier))
        g_array_append_val(carriers, carrier);
    return carriers;
}

static const Carrier *carrier_at(const GArray *carriers, guint index)
{
    return &g_array_index(carriers, Carrier, index);
}

/* Whether the field differs in the previous message of this kind. A constant has no age. */
static bool varies(const Run *run, DeliveryId id, const PayloadField *field)
{
    const Deliveries *all = &run->deliveries;
    g_autoptr(GString) text = g_string_new(NULL);
    for (DeliveryId other = id - 1; other > all->forgotten && id - other < SCAN_LIMIT; other--) {
        Text value;
        if (delivery_route(all, other) == delivery_route(all, id) &&
            payload_field(read_text(run, other, text), field->path, &value))
            return !text_equal(value, field->value);
    }
    return true;
}

/* A value that only one distant message happens to hold is no lineage, so length counts first. */
static GArray *trace_path(const Run *run, DeliveryId id, const FieldPath *path)
{
    g_auto(Payload) payload = payload_new();
    read_payload(run, id, &payload);
    Text value;
    if (path)
        return trace_field(run, (Carrier){payload_field(text_of_string(payload.text), *path, &value)
                                              ? id
                                              : DELIVERY_NONE,
                                          *path});
    GArray *best = trace_field(run, (Carrier){0});
    progress_stage(0.5);
    for (guint i = 0; i < payload.fields->len && progress_report(i, payload.fields->len); i++) {
        const PayloadField *field = field_at(&payload, i);
        if (field->path.depth > 1 || (best->len > 0 && !varies(run, id, field)))
            continue;
        GArray *carriers = trace_field(run, (Carrier){id, field->path});
        const bool better = carriers->len > best->len;
        g_array_unref(better ? best : carriers);
        best = better ? carriers : best;
    }
    return best;
}

GArray *lineage_trace(const Run *run, DeliveryId id, const char *field, GError **error)
{
    g_auto(FieldName) name = {0};
    FieldPath path;
    if (g_ascii_strcasecmp(field, "any") == 0)
        return trace_path(run, id, NULL);
    if (!field_name_parse(&name, field, error) || !field_name_check(&name, run, error))
        return NULL;
    return field_name_resolve(&name, run, run_route(run, id)->name, &path)
               ? trace_path(run, id, &path)
               : trace_field(run, (Carrier){0});
}

bool lineage_repeat(const Run *run, const GArray *model, DeliveryId id, GArray *carriers)
{
    g_autoptr(GString) first_text = g_string_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    Carrier carrier = {id, carrier_at(model, 0)->path};
    Text value;
    g_array_set_size(carriers, 0);
    if (!payload_field(read_text(run, id, first_text), carrier.path, &value))
        return false;
    g_array_append_val(carriers, carrier);
    for (guint i = 1; i < model->len; i++) {
        Receipts receipts = {run, carrier.id, carrier.id, 0};
        const Symbol name = run_route(run, carrier_at(model, i)->id)->name;
        Text found;
        carrier.path = carrier_at(model, i)->path;
        do
            carrier.id = previous_receipt(&receipts, name);
        while (carrier.id != DELIVERY_NONE &&
               !(payload_field(read_text(run, carrier.id, text), carrier.path, &found) &&
                 text_equal(found, value)));
        if (carrier.id == DELIVERY_NONE)
            return false;
        g_array_append_val(carriers, carrier);
    }
    return true;
}

static Nanos between(Nanos start, Nanos end)
{
    return start == NANOS_UNKNOWN || end == NANOS_UNKNOWN ? NANOS_UNKNOWN : end - start;
}

Nanos lineage_age(const Run *run, const GArray *carriers, guint index)
{
    return between(run_time(run, carrier_at(carriers, carriers->len - 1)->id, STAGE_SENT),
                   run_time(run, carrier_at(carriers, index)->id, STAGE_SENT));
}

Nanos lineage_held_between(const Run *run, DeliveryId taken, DeliveryId passed_on)
{
    return between(run_time(run, taken, STAGE_STARTED), run_time(run, passed_on, STAGE_SENT));
}

Nanos lineage_held(const Run *run, const GArray *carriers, guint index)
{
    return lineage_held_between(run, carrier_at(carriers, index)->id,
                                carrier_at(carriers, index - 1)->id);
}
