#include "report/writer.h"

#include "base/error.h"
#include "report/text_table.h"

#include <yajl/yajl_gen.h>

enum { FLUSH_SIZE = 64 * 1024 };

struct Writer {
    FILE *file;
    OutputFormat format;
    bool nested;
    yajl_gen json;
    TextTable *table;
    GString *out, *scratch;
};

bool output_format_parse(const char *name, OutputFormat *format, GError **error)
{
    static const char *const names[] = {[FORMAT_TEXT] = "text",
                                        [FORMAT_CSV] = "csv",
                                        [FORMAT_JSON] = "json",
                                        [FORMAT_JSONL] = "jsonl"};
    for (OutputFormat candidate = FORMAT_TEXT; candidate <= FORMAT_JSONL; candidate++) {
        if (g_ascii_strcasecmp(name, names[candidate]) == 0) {
            *format = candidate;
            return true;
        }
    }
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                "There is no output format \"%s\"; use text, csv, json or jsonl.", name);
    return false;
}

static Caption number_caption(Value value)
{
    Caption caption = {{0}};
    if (value.type == VALUE_SHARE || value.type == VALUE_REAL) {
        g_ascii_formatd(caption.text, sizeof caption.text,
                        value.type == VALUE_SHARE ? "%.6f" : "%.15g", value.real);
        return caption;
    }
    if (value.type == VALUE_NANOS || value.type == VALUE_DURATION)
        return nanos_as_seconds(value.number);
    if (value.type == VALUE_MICROSECONDS)
        return nanos_as_microseconds(value.number);
    return count_as_digits((uint64_t)value.number);
}

static Text as_valid(Writer *writer, Text text)
{
    if (g_utf8_validate_len(text.bytes, text.length, NULL))
        return text;
    g_string_truncate(writer->scratch, 0);
    text_append_valid(writer->scratch, text);
    return text_of_string(writer->scratch);
}

static bool is_plain_number(Text text)
{
    for (size_t i = 1; i < text.length; i++) {
        if (!g_ascii_isdigit(text.bytes[i]) && text.bytes[i] != '.')
            return false;
    }
    return text.length > 1 && text.bytes[0] == '-';
}

/* A spreadsheet would run these as formulas. A leading apostrophe stops that, and is itself given
 * one, so that removing one apostrophe always restores the text. */
static bool needs_apostrophe(Text text)
{
    return text_starts_formula(text) && !is_plain_number(text);
}

static void put_csv_text(GString *out, Text text)
{
    /* Readers drop the spaces around a bare value. */
    bool quoted = text.length > 0 && (text.bytes[0] == ' ' || text.bytes[text.length - 1] == ' ');
    for (size_t i = 0; i < text.length && !quoted; i++) {
        const char byte = text.bytes[i];
        quoted = byte == ',' || byte == '"' || byte == '\n' || byte == '\r' || byte == ';' ||
                 byte == '\t';
    }
    if (quoted)
        g_string_append_c(out, '"');
    if (needs_apostrophe(text))
        g_string_append_c(out, '\'');
    for (const char *quote; quoted && (quote = memchr(text.bytes, '"', text.length));) {
        const size_t length = (size_t)(quote - text.bytes) + 1;
        text_append(out, (Text){text.bytes, length});
        g_string_append_c(out, '"');
        text = text_skip(text, length);
    }
    text_append(out, text);
    if (quoted)
        g_string_append_c(out, '"');
}

static void put_csv_row(Writer *writer, const Record *record, bool names)
{
    for (size_t i = 0; i < record->count; i++) {
        const Value value = record->fields[i].value;
        if (names)
            g_string_append(writer->out, record->fields[i].name);
        else if (value_is_text(value))
            put_csv_text(writer->out, as_valid(writer, value.text));
        else if (value.type != VALUE_UNKNOWN)
            g_string_append(writer->out, number_caption(value).text);
        g_string_append_c(writer->out, i + 1 < record->count ? ',' : '\n');
    }
}

static void put_json_text(Writer *writer, Text text)
{
    yajl_gen_string(writer->json, (const unsigned char *)text.bytes, text.length);
}

static void put_json_words(Writer *writer, Value list)
{
    yajl_gen_array_open(writer->json);
    while (list.text.length > 0) {
        const Text word = text_take_word(&list.text);
        if (list.type == VALUE_NUMBERS)
            yajl_gen_number(writer->json, word.bytes, word.length);
        else
            put_json_text(writer, word);
    }
    yajl_gen_array_close(writer->json);
}

static void put_json_fields(Writer *writer, const Record *record);

static void put_json_value(Writer *writer, Value value)
{
    if (value.type == VALUE_UNKNOWN) {
        yajl_gen_null(writer->json);
    } else if (value.type == VALUE_TEXT) {
        put_json_text(writer, as_valid(writer, value.text));
    } else if (value.type == VALUE_WORDS || value.type == VALUE_NUMBERS) {
        put_json_words(writer, value);
    } else if (value.type == VALUE_FLAG) {
        yajl_gen_bool(writer->json, value.number != 0);
    } else if (value.type == VALUE_LIST) {
        yajl_gen_array_open(writer->json);
        for (size_t i = 0; i < value.list.count; i++)
            put_json_value(writer, value.list.items[i]);
        yajl_gen_array_close(writer->json);
    } else if (value.type == VALUE_RECORD) {
        yajl_gen_map_open(writer->json);
        put_json_fields(writer, value.record);
        yajl_gen_map_close(writer->json);
    } else {
        const Caption number = number_caption(value);
        yajl_gen_number(writer->json, number.text, strlen(number.text));
    }
}

static void put_json_fields(Writer *writer, const Record *record)
{
    for (size_t i = 0; i < record->count; i++) {
        put_json_text(writer, text_of(record->fields[i].name));
        put_json_value(writer, record->fields[i].value);
    }
}

static void collect_json(void *out, const char *bytes, size_t length)
{
    text_append(out, (Text){bytes, length});
}

static bool writes_array(const Writer *writer)
{
    return writer->format == FORMAT_JSON || writer->nested;
}

Writer *writer_new(FILE *file, OutputFormat format, const Record *blank, const Record *outer,
                   const char *key)
{
    Writer *writer = g_new(Writer, 1);
    *writer = (Writer){file,
                       format,
                       outer && format != FORMAT_CSV,
                       yajl_gen_alloc(NULL),
                       format == FORMAT_TEXT ? text_table_new() : NULL,
                       g_string_new(NULL),
                       g_string_new(NULL)};
    yajl_gen_config(writer->json, yajl_gen_print_callback, collect_json, writer->out);
    yajl_gen_config(writer->json, yajl_gen_beautify, format == FORMAT_JSON && writer->nested);
    yajl_gen_config(writer->json, yajl_gen_indent_string, "  ");
    if (format == FORMAT_CSV)
        put_csv_row(writer, blank, true);
    if (outer && writer->nested) {
        yajl_gen_map_open(writer->json);
        put_json_fields(writer, outer);
        put_json_text(writer, text_of(key));
    }
    if (writes_array(writer))
        yajl_gen_array_open(writer->json);
    return writer;
}

void writer_next_array(Writer *writer, const char *key)
{
    if (!writer->nested)
        return;
    yajl_gen_array_close(writer->json);
    put_json_text(writer, text_of(key));
    yajl_gen_array_open(writer->json);
}

void writer_flush(Writer *writer)
{
    fwrite(writer->out->str, 1, writer->out->len, writer->file);
    g_string_truncate(writer->out, 0);
}

void writer_use_clock(Writer *writer, const Run *run)
{
    if (writer->table)
        text_table_use_clock(writer->table, run);
}

void writer_add(Writer *writer, const Record *record)
{
    if (writer->table) {
        text_table_add(writer->table, record);
    } else if (writer->format == FORMAT_CSV) {
        put_csv_row(writer, record, false);
    } else {
        yajl_gen_map_open(writer->json);
        put_json_fields(writer, record);
        yajl_gen_map_close(writer->json);
        if (!writer->nested)
            g_string_append_c(writer->out, '\n');
        if (!writes_array(writer))
            yajl_gen_reset(writer->json, NULL);
    }
    if (writer->out->len >= FLUSH_SIZE)
        writer_flush(writer);
}

void writer_finish(Writer *writer)
{
    if (writes_array(writer))
        yajl_gen_array_close(writer->json);
    if (writer->nested)
        yajl_gen_map_close(writer->json);
    if (writes_array(writer) && writer->out->str[writer->out->len - 1] != '\n')
        g_string_append_c(writer->out, '\n');
    writer_flush(writer);
    if (writer->table)
        text_table_finish(writer->table, writer->file);
    yajl_gen_free(writer->json);
    g_string_free(writer->out, TRUE);
    g_string_free(writer->scratch, TRUE);
    g_free(writer);
}
