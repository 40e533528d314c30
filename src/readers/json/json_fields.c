#include "readers/json/json_fields.h"

#include "base/input_limits.h"

#include <yajl/yajl_parse.h>

struct JsonParser {
    yajl_handle yajl;
    const char *complaint;

    /* Of the text being parsed */
    const char *start;
    const JsonKey *keys, *key; /* `key` is NULL while the value is not wanted */
    Text *slots;
    GArray *elements;
    size_t value_offset;
    unsigned depth;
    bool closed;
};

static int end_value(JsonParser *parser)
{
    if (parser->depth != 1 || (!parser->key && !parser->elements))
        return 1;
    const size_t end = yajl_get_bytes_consumed(parser->yajl);
    const Text written = {parser->start + parser->value_offset,
                          end - MIN(parser->value_offset, end)};
    if (parser->elements)
        g_array_append_val(parser->elements, written);
    else
        parser->slots[parser->key->slot] = written;
    parser->value_offset = end + 1;
    return 1;
}

static int on_null(void *data)
{
    JsonParser *parser = data;
    return parser->elements ? end_value(parser) : 1;
}

static int on_boolean(void *parser, int value)
{
    (void)value;
    return end_value(parser);
}

static int on_number(void *data, const char *digits, size_t length)
{
    JsonParser *parser = data;
    if (parser->depth != 1 || !parser->key)
        return end_value(parser);
    parser->slots[parser->key->slot] = (Text){digits, length};
    return 1;
}

static int on_string(void *data, const unsigned char *characters, size_t length)
{
    JsonParser *parser = data;
    if (parser->depth != 1 || !parser->key || parser->key->verbatim)
        return end_value(parser);
    char *place = (char *)parser->start + parser->value_offset + 1;
    if (place != (const char *)characters)
        memmove(place, characters, length);
    parser->slots[parser->key->slot] = (Text){place, length};
    return 1;
}

static bool is_named(const JsonKey *key, const unsigned char *characters, size_t length)
{
    if (key->name.length != length)
        return false;
    size_t same = 0;
    while (same < length && key->name.bytes[same] == (char)characters[same])
        same++;
    return same == length;
}

static int on_key(void *data, const unsigned char *characters, size_t length)
{
    JsonParser *parser = data;
    if (parser->depth != 1 || !parser->keys)
        return 1;
    const JsonKey *key = parser->keys;
    while (key->name.bytes && !is_named(key, characters, length))
        key++;
    parser->key = key->name.bytes ? key : NULL;
    parser->value_offset = yajl_get_bytes_consumed(parser->yajl) + 1;
    return 1;
}

static int on_open(void *data)
{
    JsonParser *parser = data;
    return ++parser->depth <= NESTING_LIMIT && !parser->closed;
}

static int on_close(void *data)
{
    JsonParser *parser = data;
    parser->closed = --parser->depth == 0;
    return end_value(parser);
}

/* One handle takes record after record, since making one costs more than parsing a record. */
static void open_handle(JsonParser *parser)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_open,
        .yajl_map_key = on_key,
        .yajl_end_map = on_close,
        .yajl_start_array = on_open,
        .yajl_end_array = on_close,
    };
    parser->yajl = yajl_alloc(&callbacks, NULL, parser);
    yajl_config(parser->yajl, yajl_allow_multiple_values, 1);
    yajl_config(parser->yajl, yajl_dont_validate_strings, 1);
}

JsonParser *json_parser_new(void)
{
    JsonParser *parser = g_new0(JsonParser, 1);
    open_handle(parser);
    return parser;
}

void json_parser_free(JsonParser *parser)
{
    yajl_free(parser->yajl);
    g_free(parser);
}

static const char *describe_error(yajl_handle yajl)
{
    unsigned char *message = yajl_get_error(yajl, 0, NULL, 0);
    char *colon = strchr((char *)message, ':');
    char *phrase = g_strstrip(colon ? colon + 1 : (char *)message);
    if (g_str_has_suffix(phrase, "."))
        phrase[strlen(phrase) - 1] = '\0';
    const char *lasting = g_intern_string(phrase);
    yajl_free_error(yajl, message);
    return lasting;
}

const char *json_too_deep(void)
{
    g_autofree char *phrase =
        g_strdup_printf("it nests deeper than the limit of %d", NESTING_LIMIT);
    return g_intern_string(phrase);
}

static bool parse(JsonParser *parser, Text text, const char brackets[2])
{
    if (text.length > LINE_LENGTH_LIMIT) {
        g_autofree char *phrase =
            g_strdup_printf("it is longer than the limit of %d MiB", LINE_LENGTH_LIMIT >> 20);
        parser->complaint = g_intern_string(phrase);
        return false;
    }
    if (text.length == 0 || text.bytes[0] != brackets[0]) {
        parser->complaint = "it lacks the opening bracket";
        return false;
    }
    parser->start = text.bytes;
    parser->value_offset = 1;
    const yajl_status status =
        yajl_parse(parser->yajl, (const unsigned char *)text.bytes, text.length);
    if (status == yajl_status_ok && parser->closed && text.bytes[text.length - 1] == brackets[1])
        return true;
    parser->complaint = status == yajl_status_error     ? describe_error(parser->yajl)
                        : parser->depth > NESTING_LIMIT ? json_too_deep()
                        : parser->closed                ? "there is more after its end"
                                                        : "it is cut off";
    yajl_free(parser->yajl);
    open_handle(parser);
    return false;
}

bool json_fields(JsonParser *parser, Text object, const JsonKey *keys, Text *slots)
{
    *parser = (JsonParser){.yajl = parser->yajl, .keys = keys, .slots = slots};
    return parse(parser, object, "{}");
}

Text json_field(JsonParser *parser, Text object, const char *name, bool verbatim)
{
    const JsonKey keys[] = {{text_of(name), 0, verbatim}, JSON_KEYS_END};
    Text value = text_of("");
    return json_fields(parser, object, keys, &value) ? value : text_of("");
}

GArray *json_elements(JsonParser *parser, Text array)
{
    *parser =
        (JsonParser){.yajl = parser->yajl, .elements = g_array_new(FALSE, FALSE, sizeof(Text))};
    parse(parser, array, "[]");
    return parser->elements;
}

const char *json_parser_complaint(const JsonParser *parser)
{
    return parser->complaint;
}

void json_scan_lines(const GString *lines, GByteArray *records, guint size, JsonRecordReader *read)
{
    g_autoptr(JsonParser) parser = json_parser_new();
    g_byte_array_set_size(records, 0);
    for (Text rest = text_of_string(lines); rest.length > 0;) {
        g_byte_array_set_size(records, records->len + size);
        read(parser, text_trimmed(text_take_line(&rest)), records->data + records->len - size);
    }
}

void json_unquote(GString *value)
{
    if (value->str[0] != '"')
        return;
    g_autoptr(JsonParser) parser = json_parser_new();
    g_string_append_c(g_string_prepend(value, "{\"v\":"), '}');
    const Text characters = json_field(parser, text_of_string(value), "v", false);
    memmove(value->str, characters.bytes, characters.length);
    g_string_truncate(value, characters.length);
}
