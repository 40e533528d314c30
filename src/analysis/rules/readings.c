#include "analysis/rules/readings.h"

#include "base/text_prefix.h"
#include "model/delivery_text.h"
#include "query/escapes.h"
#include "query/payload.h"
#include "query/syntax.h"

enum { LONGEST_VALUE = 60 };

static void append_duration(GString *out, Nanos duration)
{
    if (duration != NANOS_UNKNOWN)
        g_string_append(out, nanos_as_duration(duration).text);
}

static void append_payload(GString *out, const Run *run, DeliveryId id, const char *name)
{
    g_autoptr(GString) payload = g_string_new(NULL);
    if (!delivery_text_read(run, id, delivery_text_data(run, id), payload, NULL))
        return;
    g_auto(FieldName) field = {0};
    FieldPath path;
    Text value = text_of_string(payload);
    if (g_ascii_strcasecmp(name, "data") != 0 &&
        !(field_name_parse(&field, name, NULL) &&
          field_name_resolve(&field, run, run_route(run, id)->name, &path) &&
          payload_field(text_of_string(payload), path, &value)))
        return;
    g_autoptr(GString) plain = g_string_new(NULL);
    if (escapes_are_in(run, id, text_of_string(payload)))
        value = value.bytes == payload->str ? escapes_undo(value, plain)
                                            : escapes_undo_in_field(value, plain);
    text_append_valid(out, text_prefix(value, LONGEST_VALUE));
    g_string_append(out, value.length > LONGEST_VALUE ? "…" : "");
}

static void append_value(GString *out, const Run *run, DeliveryId id, const char *name)
{
    g_autofree char *field = g_ascii_strdown(name, -1);
    const Route *route = run_route(run, id);
    if (g_str_equal(field, "took"))
        append_duration(out, run_elapsed(run, id, STAGE_STARTED, STAGE_ENDED));
    else if (g_str_equal(field, "queued"))
        append_duration(out, run_queued(run, id));
    else if (g_str_equal(field, "outcome"))
        g_string_append(out, outcome_name(delivery_outcome(&run->deliveries, id)));
    else if (g_str_equal(field, "name"))
        text_append_valid(out, run_text(run, route->name));
    else if (g_str_equal(field, "from"))
        text_append_valid(out, run_text(run, route->from));
    else if (g_str_equal(field, "to"))
        text_append_valid(out, run_text(run, route->to));
    else if (g_str_has_prefix(field, "data"))
        append_payload(out, run, id, name);
}

char *readings_describe(const Run *run, DeliveryId id, const char *query)
{
    GString *text = g_string_new(NULL);
    g_auto(QuerySyntax) syntax = query_syntax_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    const bool parsed = query_syntax_parse(&syntax, query);
    for (guint i = 0; parsed && i < syntax.nodes->len; i++) {
        const QueryNode *node = syntax.nodes->pdata[i];
        const char *field = node->kind == NODE_TERM ? node->field.text : NULL;
        if (!field || !g_hash_table_add(seen, (char *)field))
            continue;
        g_autoptr(GString) value = g_string_new(NULL);
        append_value(value, run, id, field);
        if (value->len > 0)
            g_string_append_printf(text, "%s %s is %s", text->len > 0 ? "," : ":", field,
                                   value->str);
    }
    return g_string_free(text, FALSE);
}
