#include "readers/json/otlp_span.h"

#include "readers/json/json_fields.h"
#include "readers/json/json_outline.h"
#include "readers/json/slices.h"

typedef enum {
    TRACE_ID,
    SPAN_ID,
    PARENT_ID,
    NAME,
    KIND,
    START,
    END,
    ATTRIBUTES,
    STATUS,
    LINKS,
    RESOURCE,
    SLOT_COUNT
} Slot;

/* Protocol buffers allow the fields' own names beside those in camel case. */
static const JsonKey keys[] = {
    JSON_KEY("traceId", TRACE_ID),
    JSON_KEY("spanId", SPAN_ID),
    JSON_KEY("parentSpanId", PARENT_ID),
    JSON_KEY("name", NAME),
    JSON_KEY("kind", KIND),
    JSON_KEY("startTimeUnixNano", START),
    JSON_KEY("endTimeUnixNano", END),
    JSON_VERBATIM_KEY("attributes", ATTRIBUTES),
    JSON_KEY("status", STATUS),
    JSON_KEY("links", LINKS),
    JSON_KEY("resource", RESOURCE),
    JSON_KEY("trace_id", TRACE_ID),
    JSON_KEY("span_id", SPAN_ID),
    JSON_KEY("parent_span_id", PARENT_ID),
    JSON_KEY("start_time_unix_nano", START),
    JSON_KEY("end_time_unix_nano", END),
    JSON_KEYS_END,
};

static bool read_fields(JsonParser *parser, Text object, Text *fields)
{
    for (Slot slot = 0; slot < SLOT_COUNT; slot++)
        fields[slot] = text_of("");
    return json_fields(parser, object, keys, fields);
}

/* Ids are hexadecimal in either case, or base64, where both lengths need padding. All zeros is
 * none. */
static bool add_id(uint64_t *key, Text id)
{
    enum { ID_LIMIT = 64 };
    guchar bytes[ID_LIMIT] = {0};
    size_t count = 0;
    id.length = MIN(id.length, ID_LIMIT);
    if (id.length > 0 && id.bytes[id.length - 1] == '=') {
        count = g_base64_decode_step(id.bytes, id.length, bytes, &(gint){0}, &(guint){0});
        id.length = 0;
    }
    for (size_t i = 0; i < id.length; i++) {
        const int digit = g_ascii_xdigit_value(id.bytes[i]);
        bytes[i / 2] = (guchar)(bytes[i / 2] * 16 + (digit < 0 ? id.bytes[i] : digit));
        count = i / 2 + 1;
    }
    *key = key_with(*key, (Text){(const char *)bytes, count});
    return memcmp(bytes, (guchar[ID_LIMIT]){0}, count) != 0;
}

static uint64_t key_of(Text trace_id, Text span_id)
{
    uint64_t key = 0;
    add_id(&key, trace_id);
    return add_id(&key, span_id) ? key : 0;
}

/* An enumeration's value is its number, or its name with or without a prefix. */
static bool is_value(Text text, unsigned number, const char *name)
{
    const size_t length = strlen(name);
    Nanos written = 0;
    return (nanos_parse(text, 0, &written) && written == (Nanos)number) ||
           (text.length >= length &&
            g_ascii_strncasecmp(text.bytes + text.length - length, name, length) == 0);
}

static SpanKind kind_of(Text text)
{
    static const char *const names[SPAN_KIND_COUNT] = {"unspecified", "internal", "server",
                                                       "client",      "producer", "consumer"};
    SpanKind kind = SPAN_CONSUMER;
    while (kind > SPAN_UNSPECIFIED && !is_value(text, kind, names[kind]))
        kind--;
    return kind;
}

static Text service_of(JsonParser *parser, Text resource)
{
    g_autoptr(GArray) attributes =
        json_elements(parser, json_field(parser, resource, "attributes", true));
    for (guint i = 0; i < attributes->len; i++) {
        const Text attribute = g_array_index(attributes, Text, i);
        if (!text_equal(json_field(parser, attribute, "key", false), text_of("service.name")))
            continue;
        const Text value = json_field(parser, attribute, "value", true);
        const Text name = json_field(parser, value, "stringValue", false);
        return name.length > 0 ? name : json_field(parser, value, "string_value", false);
    }
    return text_of("");
}

static uint64_t first_link(JsonParser *parser, Text list)
{
    g_autoptr(GArray) links = json_elements(parser, list);
    Text fields[SLOT_COUNT];
    return links->len > 0 && read_fields(parser, g_array_index(links, Text, 0), fields)
               ? key_of(fields[TRACE_ID], fields[SPAN_ID])
               : 0;
}

static OtlpRecord damaged(const char *phrase)
{
    return (OtlpRecord){OTLP_DAMAGED, .name = text_of(phrase)};
}

static OtlpRecord read_record(JsonParser *parser, Text line)
{
    enum { STATUS_ERROR = 2 };
    Text fields[SLOT_COUNT];
    if (text_starts_with(line, text_of(JSON_DAMAGE_MARK)))
        return (OtlpRecord){.type = OTLP_STRAY};
    if (!read_fields(parser, line, fields))
        return text_starts_with(line, text_of("{\"resource\":"))
                   ? (OtlpRecord){OTLP_RESOURCE, .failed = true,
                                  .reason = text_of(json_parser_complaint(parser))}
                   : damaged(json_parser_complaint(parser));
    if (fields[RESOURCE].length > 0 && fields[START].length == 0)
        return (OtlpRecord){OTLP_RESOURCE, .name = service_of(parser, fields[RESOURCE])};
    OtlpRecord span = {
        .type = OTLP_SPAN,
        .kind = kind_of(fields[KIND]),
        .name = fields[NAME],
        .key = key_of(fields[TRACE_ID], fields[SPAN_ID]),
        .parent = key_of(fields[TRACE_ID], fields[PARENT_ID]),
        .failed =
            is_value(json_field(parser, fields[STATUS], "code", false), STATUS_ERROR, "error"),
    };
    if (!nanos_parse(fields[START], 0, &span.start) || span.start == 0)
        return damaged("it has no start time in nanoseconds");
    if (fields[END].length > 0 && !nanos_parse(fields[END], 0, &span.end))
        return damaged("its end is not a time in nanoseconds");
    span.end = span.end == 0 ? NANOS_UNKNOWN : span.end;
    if (span.failed)
        span.reason = json_field(parser, fields[STATUS], "message", false);
    if (span.parent == 0 && span.kind == SPAN_CONSUMER) {
        span.parent = first_link(parser, fields[LINKS]);
        span.parent_is_link = span.parent != 0;
    }
    if (!json_is_empty(fields[ATTRIBUTES])) {
        span.attributes_column = (uint32_t)(fields[ATTRIBUTES].bytes - line.bytes);
        span.attributes_length = (uint32_t)fields[ATTRIBUTES].length;
    }
    return span;
}

static void scan_line(JsonParser *parser, Text line, void *record)
{
    *(OtlpRecord *)record = read_record(parser, line);
}

void otlp_scan(GString *lines, GByteArray *records)
{
    json_scan_lines(lines, records, sizeof(OtlpRecord), scan_line);
}

static void append_list(JsonParser *parser, Text list, bool keyed, unsigned depth, GString *out);

static void append_value(JsonParser *parser, Text any, unsigned depth, GString *out)
{
    enum { DEPTH_LIMIT = 8 };
    enum { PLAIN, ARRAY, PAIRS, FORM_COUNT };
    static const JsonKey forms[] = {
        JSON_VERBATIM_KEY("stringValue", PLAIN),
        JSON_KEY("intValue", PLAIN),
        JSON_KEY("boolValue", PLAIN),
        JSON_VERBATIM_KEY("doubleValue", PLAIN),
        JSON_VERBATIM_KEY("bytesValue", PLAIN),
        JSON_KEY("arrayValue", ARRAY),
        JSON_KEY("kvlistValue", PAIRS),
        JSON_KEYS_END,
    };
    Text values[FORM_COUNT] = {[PLAIN] = any.length > 0 ? any : text_of("null")};
    if (depth < DEPTH_LIMIT)
        json_fields(parser, any, forms, values);
    const bool keyed = values[PAIRS].length > 0;
    if (keyed || values[ARRAY].length > 0)
        append_list(parser, json_field(parser, values[keyed ? PAIRS : ARRAY], "values", true),
                    keyed, depth + 1, out);
    else
        text_append(out, values[PLAIN]);
}

static void append_list(JsonParser *parser, Text list, bool keyed, unsigned depth, GString *out)
{
    g_autoptr(GArray) elements = json_elements(parser, list);
    g_string_append_c(out, keyed ? '{' : '[');
    for (guint i = 0; i < elements->len; i++) {
        Text element = g_array_index(elements, Text, i);
        g_string_append(out, i > 0 ? "," : "");
        if (keyed) {
            text_append(out, json_field(parser, element, "key", true));
            g_string_append_c(out, ':');
            element = json_field(parser, element, "value", true);
        }
        append_value(parser, element, depth, out);
    }
    g_string_append_c(out, keyed ? '}' : ']');
}

void otlp_flatten_attributes(GString *attributes)
{
    if (attributes->str[0] != '[')
        return;
    g_autoptr(JsonParser) parser = json_parser_new();
    g_autoptr(GString) list = g_string_new_len(attributes->str, (gssize)attributes->len);
    append_list(parser, text_of_string(list), true, 0, g_string_truncate(attributes, 0));
}
