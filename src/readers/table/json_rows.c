/* Tables of JSON objects: one on each line, or all in an array. Each object has a parser of its
 * own, so that a damaged one costs no other. */
#include "base/input_limits.h"
#include "readers/json/json_fields.h"
#include "readers/json/json_head.h"
#include "readers/reader.h"
#include "readers/table/table.h"

#include <yajl/yajl_parse.h>

enum { RECOGNITION_LINE_LIMIT = 60 };

typedef struct Splitter Splitter;

/* Gets NULL for what is not JSON. */
typedef void RowFound(Splitter *splitter, const TableRow *row);

struct Splitter {
    RowFound *found;
    Run *run;
    Table *table;
    bool is_table;  /* for recognition */
    Timestamp time; /* likewise, for a replay */

    yajl_handle parser; /* NULL between objects */
    bool skipping;      /* the rest of a damaged object */
    int depth;
    Column column;
    bool is_trace_event;
    GString *other_keys; /* a line each; NULL once a row's have been checked */
    TableRow row;
    GString *cells[COLUMN_COUNT];
    LineNumber line;
    size_t column_fed;      /* where on the line the parser's present input begins */
    size_t fed, data_start; /* bytes of the object */
};

static void end_value(Splitter *splitter)
{
    if (splitter->depth != 1 || splitter->column != COLUMN_DATA)
        return;
    const size_t end = splitter->fed + yajl_get_bytes_consumed(splitter->parser);
    splitter->row.data.length = (uint32_t)(end - splitter->data_start);
    splitter->row.last_data_line = splitter->line;
}

/* The items of a list are joined by spaces. */
static int on_number(void *data, const char *bytes, size_t length)
{
    Splitter *splitter = data;
    end_value(splitter);
    if (splitter->column >= COLUMN_DATA)
        return true;
    GString *cell = splitter->cells[splitter->column];
    if (cell->len > 0)
        g_string_append_c(cell, ' ');
    text_append(cell, (Text){bytes, length});
    return true;
}

static int on_string(void *data, const unsigned char *bytes, size_t length)
{
    return length == 0 || on_number(data, (const char *)bytes, length);
}

static int on_boolean(void *data, int value)
{
    const Text word = text_of(value ? "true" : "false");
    return on_number(data, word.bytes, word.length);
}

static Column column_of_key(const Splitter *splitter, Text key)
{
    const Column column = column_named(key);
    if (column != COLUMN_OTHER)
        return column;
    if (splitter->other_keys) {
        text_append(splitter->other_keys, key);
        g_string_append_c(splitter->other_keys, '\n');
    }
    const Column time = column_spelled_out(key);
    return column_set_has(splitter->row.columns, time) ? COLUMN_OTHER : time;
}

static int on_key(void *data, const unsigned char *bytes, size_t length)
{
    Splitter *splitter = data;
    if (splitter->depth != 1)
        return true;
    const Text key = {(const char *)bytes, length};
    const size_t consumed = yajl_get_bytes_consumed(splitter->parser);
    splitter->is_trace_event |= text_equal(key, text_of("ph"));
    splitter->column = column_of_key(splitter, key);
    splitter->row.columns |= 1U << splitter->column;
    if (splitter->column < COLUMN_DATA)
        g_string_truncate(splitter->cells[splitter->column], 0);
    if (splitter->column == COLUMN_DATA) {
        splitter->row.data =
            (PayloadSpan){splitter->line, (uint32_t)(splitter->column_fed + consumed), 0};
        splitter->data_start = splitter->fed + consumed;
    }
    return true;
}

static int on_open(void *splitter)
{
    return ++((Splitter *)splitter)->depth <= NESTING_LIMIT;
}

/* Stops the parser at the object's end. */
static int on_close(void *data)
{
    Splitter *splitter = data;
    splitter->depth--;
    end_value(splitter);
    return splitter->depth > 0;
}

static Splitter splitter_new(RowFound *found)
{
    Splitter splitter = {.found = found, .time = TIMESTAMP_NONE};
    for (Column column = 0; column < COLUMN_COUNT; column++)
        splitter.cells[column] = g_string_new(NULL);
    return splitter;
}

static void splitter_clear(Splitter *splitter)
{
    g_clear_pointer(&splitter->parser, yajl_free);
    if (splitter->other_keys)
        g_string_free(splitter->other_keys, TRUE);
    for (Column column = 0; column < COLUMN_COUNT; column++)
        g_string_free(splitter->cells[column], TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Splitter, splitter_clear)

static yajl_handle parser_new(const yajl_callbacks *callbacks, void *data)
{
    yajl_handle parser = yajl_alloc(callbacks, NULL, data);
    yajl_config(parser, yajl_dont_validate_strings, 1);
    return parser;
}

static void begin_object(Splitter *splitter)
{
    static const yajl_callbacks callbacks = {.yajl_boolean = on_boolean,
                                             .yajl_number = on_number,
                                             .yajl_string = on_string,
                                             .yajl_start_map = on_open,
                                             .yajl_map_key = on_key,
                                             .yajl_end_map = on_close,
                                             .yajl_start_array = on_open,
                                             .yajl_end_array = on_close};
    splitter->parser = parser_new(&callbacks, splitter);
    splitter->row = (TableRow){.line = splitter->line};
    splitter->skipping = false;
    splitter->depth = 0;
    splitter->fed = 0;
    for (Column column = 0; column < COLUMN_COUNT; column++)
        g_string_truncate(splitter->cells[column], 0);
}

static void end_object(Splitter *splitter, bool whole)
{
    for (Column column = 0; column < COLUMN_COUNT; column++)
        splitter->row.cells[column] = text_of_string(splitter->cells[column]);
    splitter->found(splitter, whole ? &splitter->row : NULL);
    g_clear_pointer(&splitter->parser, yajl_free);
}

/* A whole table may be on one line, so the damage ends where one object follows another. */
static size_t damaged_length(Text text)
{
    for (Text rest = text; (rest = json_from_next_element(rest)).length > 0;) {
        Text before = text_trimmed((Text){text.bytes, text.length - rest.length});
        if (before.length == 0 || before.bytes[before.length - 1] != ',')
            continue;
        before = text_trimmed((Text){before.bytes, before.length - 1});
        if (before.length > 0 && before.bytes[before.length - 1] == '}')
            return text.length - rest.length;
    }
    return text.length;
}

/* Returns how much of the text belongs to the object. */
static size_t feed_object(Splitter *splitter, Text text)
{
    const yajl_status status =
        yajl_parse(splitter->parser, (const unsigned char *)text.bytes, text.length);
    const size_t used = status == yajl_status_ok ? text.length
                        : splitter->depth == 0 && status == yajl_status_client_canceled
                            ? yajl_get_bytes_consumed(splitter->parser)
                            : damaged_length(text);
    splitter->fed += used;
    /* Only an object that is laid out over several lines has more of itself to come. */
    splitter->skipping = status == yajl_status_error && splitter->row.line != splitter->line;
    if (status != yajl_status_ok)
        end_object(splitter, status == yajl_status_client_canceled && splitter->depth == 0);
    return used;
}

static void split_line(void *data, Text line, LineNumber number)
{
    Splitter *splitter = data;
    if (splitter->parser &&
        (text_starts_with(line, text_of("{")) || text_starts_with(line, text_of(",{"))))
        end_object(splitter, false);
    splitter->line = number;
    for (size_t at = 0; at < line.length;) {
        const char byte = line.bytes[at];
        if (!splitter->parser && byte == '{')
            begin_object(splitter);
        if (splitter->parser) {
            splitter->column_fed = at;
            at += feed_object(splitter, text_skip(line, at));
        } else if (g_ascii_isspace(byte) || byte == '[' || byte == ']' || byte == ',') {
            at++;
        } else {
            splitter->row.line = number;
            if (!splitter->skipping)
                splitter->found(splitter, NULL);
            at += damaged_length(text_skip(line, at));
        }
    }
}

/* Python writes NaN and Infinity, which JSON lacks. An empty string of their length is unknown, and
 * moves no payload. */
static Text without_non_numbers(Text lines, GString *copy)
{
    static const char *const words[] = {"NaN", "Infinity", "-Infinity"};
    if (!memmem(lines.bytes, lines.length, words[0], strlen(words[0])) &&
        !memmem(lines.bytes, lines.length, words[1], strlen(words[1])))
        return lines;
    text_append(copy, lines);
    bool quoted = false;
    for (char *at = copy->str; at < copy->str + copy->len; at++) {
        for (size_t i = 0; !quoted && i < G_N_ELEMENTS(words); i++) {
            if (*at == *words[i] && g_str_has_prefix(at, words[i]))
                memset(memset(at, ' ', strlen(words[i])), '"', 2);
        }
        quoted = *at != '\n' && quoted != (*at == '"');
        at += quoted && *at == '\\' && at[1] != '\n';
    }
    return text_of_string(copy);
}

static void note_row(Splitter *splitter, const TableRow *row)
{
    splitter->is_table |= row && column_set_suffices(row->columns) && !splitter->is_trace_event;
    for (Column column = COLUMN_ENDED; row && column >= COLUMN_SENT; column--)
        timestamp_parse_loosely(row->cells[column], &splitter->time);
}

static bool recognise(Text head)
{
    head = text_trimmed(head);
    if (head.length == 0 ||
        (head.bytes[0] != '{' && head.bytes[0] != '[' && !json_has_objects(head)))
        return false;
    g_autoptr(GString) copy = g_string_new(NULL);
    head = without_non_numbers(head, copy);
    g_auto(Splitter) splitter = splitter_new(note_row);
    splitter.is_table = text_equal(head, text_of("[]"));
    for (LineNumber line = 1;
         line <= RECOGNITION_LINE_LIMIT && head.length > 0 && !splitter.is_table; line++)
        split_line(&splitter, text_take_line(&head), line);
    return splitter.is_table;
}

static Nanos time_of_line(Text line)
{
    g_auto(Splitter) splitter = splitter_new(note_row);
    g_autoptr(GString) copy = g_string_new(NULL);
    split_line(&splitter, without_non_numbers(line, copy), 1);
    return timestamp_time_of_day(splitter.time);
}

/* The span begins after the key. A string stands for its text, and any other value for itself. */
static void decode_payload(GString *payload)
{
    g_string_erase(payload, 0, (gssize)strspn(payload->str, ": \t\r\n"));
    json_unquote(payload);
}

static void check_other_keys(Splitter *splitter, const TableRow *row)
{
    g_autoptr(GString) keys = g_steal_pointer(&splitter->other_keys);
    for (Text rest = text_of_string(keys); rest.length > 0;)
        column_warn_of_likeness(splitter->run, row->line, text_trimmed(text_take_line(&rest)),
                                row->columns);
}

static void add_row(Splitter *splitter, const TableRow *row)
{
    if (row && splitter->other_keys && column_set_suffices(row->columns))
        check_other_keys(splitter, row);
    if (row)
        table_add(splitter->table, row);
    else if (splitter->parser && splitter->depth > NESTING_LIMIT)
        run_reject_line(splitter->run, splitter->row.line, "This object could not be read: %s.",
                        json_too_deep());
    else
        run_reject_line(splitter->run, splitter->row.line, "This is not a whole JSON object.");
}

static void *linker_new(Run *run, SourceId source, const LoadOptions *options)
{
    Splitter splitter = splitter_new(add_row);
    splitter.run = run;
    splitter.other_keys = g_string_new(NULL);
    splitter.table = table_new(run, source, options);
    return g_memdup2(&splitter, sizeof splitter);
}

static void link_block(void *splitter, const GByteArray *records, LineNumber first_line)
{
    g_autoptr(GString) copy = g_string_new(NULL);
    for (Text rest = without_non_numbers(reader_unscanned_lines(records), copy); rest.length > 0;)
        split_line(splitter, text_take_line(&rest), first_line++);
    table_pause(((Splitter *)splitter)->table);
}

/* An object after one of these marks belongs to what came before. */
static bool completes_line(void *splitter, Text cut_line, const GByteArray *records)
{
    (void)splitter;
    cut_line = text_trimmed(cut_line);
    return !json_begins_with_object(reader_first_line(records)) || cut_line.length == 0 ||
           strchr(":[,", cut_line.bytes[cut_line.length - 1]);
}

static bool continue_with_piece(void *splitter, const GByteArray *records, SourceId source)
{
    (void)records;
    table_set_source(((Splitter *)splitter)->table, source);
    return true;
}

static bool linker_finish(void *data, GError **error)
{
    g_autofree Splitter *splitter = data;
    if (splitter->parser)
        end_object(splitter, false);
    splitter_clear(splitter);
    return table_finish(splitter->table, error);
}

const Reader json_rows_reader = {
    .name = "jsonl",
    .title = "JSON table",
    .tick = NANOS_SECOND,
    .decode_payload = decode_payload,
    .keys_payloads = true,
    .recognise = recognise,
    .skip_banner = json_skip_banner,
    .time_of_line = time_of_line,
    .linker_new = linker_new,
    .link = link_block,
    .completes_line = completes_line,
    .continue_with_piece = continue_with_piece,
    .linker_finish = linker_finish,
};
