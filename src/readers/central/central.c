/* The reader's entry points: each line gets its moment, then goes to the payloads or the traffic.
 */
#include "readers/reader.h"

#include "base/error.h"
#include "readers/central/clock.h"
#include "readers/central/payloads.h"
#include "readers/central/recall.h"
#include "readers/central/traffic.h"

/* Lines held back until the next time shows whether a jump of the clock is real. */
enum { HELD_LIMIT = 10000 };

enum { PREFETCH_STEP = 6 };

typedef struct {
    Run *run;
    SourceId source;
    Axis axis_before;
    bool saw_traffic;
    CentralClock clock;
    Payloads payloads;
    Traffic *traffic;
    GArray *held; /* of CentralLine, whose index is then its LineNumber */
    GStringChunk *held_text;
} Linker;

static const CentralLine *lines_of(const GByteArray *records, size_t *count)
{
    *count = records->len / sizeof(CentralLine);
    return (const CentralLine *)(const void *)records->data;
}

/* Only the records' types and times can be used, since their text is gone with the copy. */
static GByteArray *scan_copy(Text text)
{
    g_autoptr(GString) lines = g_string_new_len(text.bytes, (gssize)text.length);
    GByteArray *records = g_byte_array_new();
    central_scan(lines, records);
    return records;
}

static bool recognise(Text head)
{
    g_autoptr(GByteArray) records = scan_copy(head);
    size_t count = 0;
    const CentralLine *line = lines_of(records, &count);
    for (; count > 0; count--, line++) {
        if (line->type == CENTRAL_HEADER || line->type == CENTRAL_CONNECT ||
            line->type == CENTRAL_SENT || line->type == CENTRAL_PENDING)
            return true;
    }
    return false;
}

static Nanos time_of_line(Text line)
{
    g_autoptr(GByteArray) records = scan_copy(line);
    size_t count = 0;
    const CentralLine *parsed = lines_of(records, &count);
    return count > 0 ? parsed->time : NANOS_UNKNOWN;
}

/* What is left of a line may well parse, so only a header or a second time speaks against it. */
static bool completes_line(void *linker, Text cut_line, const GByteArray *records)
{
    (void)linker;
    size_t count = 0;
    const CentralLine *first = lines_of(records, &count);
    return count == 0 || first->index > 0 ||
           (first->type != CENTRAL_HEADER &&
            (first->time == NANOS_UNKNOWN || time_of_line(cut_line) == NANOS_UNKNOWN));
}

static void *linker_new(Run *run, SourceId source, const LoadOptions *options)
{
    Linker *linker = g_new(Linker, 1);
    *linker = (Linker){
        .run = run,
        .source = source,
        .axis_before = run->axis,
        .clock = central_clock_new(run, run_source(run, source)->offset),
        .payloads = {.run = run, .source = source},
        .traffic = traffic_new(run, source, options),
        .held = g_array_new(FALSE, FALSE, sizeof(CentralLine)),
        .held_text = g_string_chunk_new(1024),
    };
    run_source(run, source)->is_chronicle = true;
    return linker;
}

/* The task library logs in the server's format, as one module of this name that holds tasks. */
static bool is_from_tcm(const CentralLine *line)
{
    return line->type == CENTRAL_PENDING && text_equal(line->from, text_of("TCM")) &&
           text_equal(line->to, text_of("ON HOLD"));
}

static void apply(Linker *linker, const CentralLine *line, LineNumber number, bool wild)
{
    if (central_line_is_text(line)) {
        payloads_add_text(&linker->payloads, line, number);
        return;
    }
    payloads_end(&linker->payloads);
    if (is_from_tcm(line)) {
        run_source(linker->run, linker->source)->format_title = "TCM";
        payloads_expect_output(&linker->payloads);
    }
    linker->saw_traffic |= central_line_is_traffic(line);
    if (!central_line_is_traffic(line))
        g_array_append_val(linker->run->setting_lines, number);
    const Moment moment = central_clock_read(&linker->clock, line, number, wild);
    const Event event = {line, moment, wild, linker->clock.position};
    const DeliveryId delivery = traffic_apply(linker->traffic, &event);
    if (line->type == CENTRAL_SENT || line->type == CENTRAL_REPLY)
        payloads_begin(&linker->payloads, delivery, number, line->type == CENTRAL_REPLY);
}

static void hold(Linker *linker, const CentralLine *line, LineNumber number)
{
    CentralLine copy = *line;
    copy.index = number;
    copy.name_note = copy.from_note = copy.to_note = NULL;
    Text *texts[] = {&copy.class_name, &copy.name, &copy.from, &copy.to};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        if (texts[i]->length > 0)
            texts[i]->bytes = g_string_chunk_insert_len(linker->held_text, texts[i]->bytes,
                                                        (gssize)texts[i]->length);
    }
    g_array_append_val(linker->held, copy);
}

static void release_held(Linker *linker, Nanos next_time)
{
    for (guint i = 0; i < linker->held->len; i++) {
        const CentralLine *line = &g_array_index(linker->held, CentralLine, i);
        apply(linker, line, line->index,
              i == 0 && central_clock_is_wild(&linker->clock, line->time, next_time));
    }
    payloads_leave_block(&linker->payloads);
    g_array_set_size(linker->held, 0);
    g_string_chunk_clear(linker->held_text);
}

/* With thousands of names, linking mostly waits for memory. Each step here needs the one before. */
static void prefetch_ahead(const Linker *linker, const CentralLine *line)
{
    __builtin_prefetch(line + 4 * PREFETCH_STEP);
    __builtin_prefetch(line[3 * PREFETCH_STEP].name_note);
    __builtin_prefetch(line[3 * PREFETCH_STEP].from_note);
    __builtin_prefetch(line[3 * PREFETCH_STEP].to_note);
    traffic_prefetch(linker->traffic, line + 2 * PREFETCH_STEP, line + PREFETCH_STEP);
}

static void link_lines(void *data, const GByteArray *records, LineNumber first_line)
{
    Linker *linker = data;
    size_t count = 0;
    for (const CentralLine *line = lines_of(records, &count); count > 0; count--, line++) {
        if (count > 4 * PREFETCH_STEP)
            prefetch_ahead(linker, line);
        if (linker->held->len > 0 &&
            (line->time != NANOS_UNKNOWN || linker->held->len == HELD_LIMIT))
            release_held(linker, line->time);
        if (linker->held->len > 0 || central_clock_jumps(&linker->clock, line->time))
            hold(linker, line, first_line + line->index);
        else
            apply(linker, line, first_line + line->index, false);
    }
    payloads_leave_block(&linker->payloads);
}

static bool continue_with(void *data, const GByteArray *records, SourceId source)
{
    Linker *linker = data;
    size_t count = 0;
    const CentralLine *line = lines_of(records, &count);
    while (count > 0 && line->type != CENTRAL_HEADER && line->time == NANOS_UNKNOWN) {
        count--;
        line++;
    }
    if (count > 0 &&
        (line->type == CENTRAL_HEADER || !central_clock_goes_on(&linker->clock, line->time)))
        return false;
    release_held(linker, count > 0 ? line->time : NANOS_UNKNOWN);
    run_source(linker->run, source)->format_title =
        run_source(linker->run, linker->source)->format_title;
    linker->source = linker->payloads.source = source;
    traffic_set_source(linker->traffic, source);
    return true;
}

static bool linker_finish(void *data, GError **error)
{
    Linker *linker = data;
    release_held(linker, NANOS_UNKNOWN);
    payloads_end(&linker->payloads);
    traffic_finish(linker->traffic);
    central_clock_finish(&linker->clock);

    const bool mismatched = linker->saw_traffic && linker->axis_before != AXIS_UNDECIDED &&
                            (linker->axis_before == AXIS_TIME) != linker->clock.saw_time;
    if (mismatched)
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FORMAT,
                    "%s has %s, so it cannot share a clock with the logs before it.",
                    log_text_source_name(linker->run->text, linker->source),
                    linker->clock.saw_time ? "times and they have none" : "no times");
    g_array_unref(linker->held);
    g_string_chunk_free(linker->held_text);
    g_free(linker);
    return !mismatched;
}

static const LearningScanner learning_scanner = {recall_new, recall_scan, recall_free};

const Reader central_reader = {
    .name = "central",
    .title = "CMU IPC",
    .tick = CENTRAL_TICK,
    .join_payload = payloads_join,
    .recognise = recognise,
    .scan = central_scan,
    .learning_scanner = &learning_scanner,
    .time_of_line = time_of_line,
    .completes_line = completes_line,
    .continue_with = continue_with,
    .linker_new = linker_new,
    .link = link_lines,
    .linker_finish = linker_finish,
};
