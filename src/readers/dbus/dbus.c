/* The reader of dbus-monitor's text: a message's first line goes to the traffic, and the lines
 * after it are its payload. */
#include "readers/dbus/traffic.h"
#include "readers/reader.h"

enum { RECOGNITION_BYTES = 64 * 1024 };

typedef struct {
    Run *run;
    SourceClock clock;
    BusTraffic *traffic;
    Symbols *callers; /* with the serial of the latest call of each */

    BusMessage message;
    LineNumber first_line; /* of that message, or LINE_NONE */
    uint32_t length;       /* of its arguments so far */
    bool may_be_in_string;
    bool is_damaged;
} Linker;

static const DbusLine *lines_of(const GByteArray *records, size_t *count)
{
    *count = records->len / sizeof(DbusLine);
    return (const DbusLine *)(const void *)records->data;
}

static bool is_message(const DbusLine *line)
{
    const bool is_reply = line->type == DBUS_RETURN || line->type == DBUS_ERROR;
    return line->type <= DBUS_SIGNAL && line->is_addressed &&
           (is_reply ? line->reply_serial != 0 : line->name.length > 0);
}

static bool first_message(Text text, Nanos *time)
{
    g_autoptr(GString) copy =
        g_string_new_len(text.bytes, (gssize)MIN(text.length, RECOGNITION_BYTES));
    g_autoptr(GByteArray) records = g_byte_array_new();
    dbus_scan(copy, records);
    size_t count = 0;
    for (const DbusLine *line = lines_of(records, &count); count > 0; count--, line++) {
        *time = line->time;
        if (is_message(line))
            return true;
    }
    return false;
}

static bool recognise(Text head)
{
    Nanos time = 0;
    return first_message(head, &time);
}

static Text skip_banner(Text head)
{
    return reader_skip_to(head, " -> dest");
}

static Nanos time_of_line(Text line)
{
    Nanos time = 0;
    return first_message(line, &time) ? timestamp_time_of_day(timestamp_of(time)) : NANOS_UNKNOWN;
}

static void join_arguments(GString *payload, Text line, bool last)
{
    text_append(payload, line);
    g_string_append_c(payload, '\n');
    if (last)
        dbus_decode_arguments(payload);
}

static void *linker_new(Run *run, SourceId source, const LoadOptions *options)
{
    Linker *linker = g_new(Linker, 1);
    *linker =
        (Linker){.run = run, .clock = source_clock_new(run, source), .callers = symbols_new(NULL)};
    run_source(run, source)->is_chronicle = true;
    linker->traffic = bus_traffic_new(&linker->clock, options);
    return linker;
}

static void extend_payload(Linker *linker, const DbusLine *line, LineNumber number)
{
    const DeliveryId id = linker->message.delivery;
    const LineNumber first = linker->first_line + 1;
    linker->length += (uint32_t)line->text.length;
    if (!delivery_exists(&linker->run->deliveries, id) || line->type == DBUS_BLANK)
        return;
    if (linker->message.is_reply)
        run_add_remark(linker->run,
                       (Remark){id, REMARK_REPLY_DATA, first, number - first + 1, SYMBOL_NONE});
    else
        deliveries_set_payload(&linker->run->deliveries, id,
                               (PayloadSpan){first, 0, linker->length}, number);
}

static void pass_on_string(const Linker *linker, Text line)
{
    const Text opening = text_of("string \"");
    line = text_trimmed(line);
    if (text_starts_with(line, opening) && line.length > opening.length &&
        line.bytes[line.length - 1] == '"')
        bus_traffic_add_string(
            linker->traffic, (Text){line.bytes + opening.length, line.length - opening.length - 1});
}

static void link_argument(Linker *linker, const DbusLine *line, LineNumber number)
{
    const bool is_stray =
        linker->first_line == LINE_NONE || (line->type == DBUS_OTHER && !linker->may_be_in_string);
    if (is_stray) {
        linker->length += (uint32_t)line->text.length;
        if (line->type != DBUS_BLANK && !(linker->is_damaged && line->type != DBUS_OTHER))
            run_note_unread(linker->run, linker->clock.source, number, 1);
        return;
    }
    if (line->type == DBUS_STRING || line->type == DBUS_ARGUMENT)
        linker->may_be_in_string = line->type == DBUS_STRING;
    if (line->type == DBUS_STRING)
        pass_on_string(linker, line->text);
    extend_payload(linker, line, number);
}

static void **latest_serial(const Linker *linker, Text caller)
{
    return symbols_value(linker->callers, symbols_intern(linker->callers, caller));
}

static bool ends_with(const DbusLine *line, char byte)
{
    return line->text.bytes[line->text.length - 1] == byte;
}

/* Without its newline, a reply may have lost the end of its serial, and would then answer another
 * call. It has not if no call has a longer one. */
static bool may_have_cut_serial(const Linker *linker, const DbusLine *line)
{
    return !ends_with(line, '\n') && line->reply_serial != 0 &&
           line->reply_serial <= GPOINTER_TO_UINT(*latest_serial(linker, line->destination)) / 10;
}

static bool may_have_cut_name(const Linker *linker, const DbusLine *line)
{
    return !ends_with(line, '\n') && line->reply_serial == 0 &&
           symbols_find(linker->run->symbols, line->name) == SYMBOL_NONE;
}

/* Too little may be left of a first line to tell it from the last line of a string. */
static bool begins_message(const DbusLine *line)
{
    return line->type <= DBUS_DAMAGED ||
           (line->type == DBUS_OTHER && !ends_with(line, '\n') && !ends_with(line, '"'));
}

static void begin_message(Linker *linker, const DbusLine *line, LineNumber number)
{
    linker->is_damaged = !is_message(line) || may_have_cut_serial(linker, line);
    if (!linker->is_damaged && may_have_cut_name(linker, line))
        run_warn(linker->run, number,
                 "This line has no newline, and its member may be cut off. It is read as written.");
    if (line->type == DBUS_CALL && !linker->is_damaged)
        *latest_serial(linker, line->sender) = GUINT_TO_POINTER(line->serial);
    linker->first_line = linker->is_damaged ? LINE_NONE : number;
    linker->length = 0;
    linker->may_be_in_string = false;
    if (linker->is_damaged)
        run_reject_line(linker->run, number, "This message's first line is damaged or cut off.");
    else
        linker->message = bus_traffic_add_message(linker->traffic, line, number);
}

static void link_lines(void *data, const GByteArray *records, LineNumber number)
{
    Linker *linker = data;
    size_t count = 0;
    for (const DbusLine *line = lines_of(records, &count); count > 0; count--, line++, number++) {
        if (begins_message(line))
            begin_message(linker, line, number);
        else
            link_argument(linker, line, number);
        if (linker->first_line != LINE_NONE && bus_traffic_tells_owner(linker->traffic))
            g_array_append_val(linker->run->setting_lines, number);
    }
}

static bool completes_line(void *linker, Text cut_line, const GByteArray *records)
{
    (void)linker;
    (void)cut_line;
    size_t count = 0;
    const DbusLine *first = lines_of(records, &count);
    return count == 0 || !is_message(first);
}

/* A new monitor's first message is the bus telling it its name. */
static bool continue_with(void *data, const GByteArray *records, SourceId source)
{
    Linker *linker = data;
    size_t count = 0;
    const DbusLine *line = lines_of(records, &count);
    for (; count > 0 && !is_message(line); count--)
        line++;
    if (count > 0 &&
        (text_equal(line->name, text_of("NameAcquired")) || line->time < linker->clock.latest))
        return false;
    linker->clock.source = source;
    return true;
}

static bool linker_finish(void *data, GError **error)
{
    g_autofree Linker *linker = data;
    bus_traffic_finish(linker->traffic);
    symbols_free(linker->callers);
    return source_clock_finish(&linker->clock, error);
}

const Reader dbus_reader = {
    .name = "dbus",
    .title = "D-Bus",
    .tick = NANOS_MICROSECOND,
    .join_payload = join_arguments,
    .decode_payload = dbus_decode_arguments,
    .has_open_records = true,
    .recognise = recognise,
    .skip_banner = skip_banner,
    .scan = dbus_scan,
    .time_of_line = time_of_line,
    .completes_line = completes_line,
    .continue_with = continue_with,
    .linker_new = linker_new,
    .link = link_lines,
    .linker_finish = linker_finish,
};
