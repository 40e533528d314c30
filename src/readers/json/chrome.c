/* The reader's entry points, which gather the events for the sweep. */
#include "readers/json/chrome_trace.h"
#include "readers/json/json_fields.h"
#include "readers/json/json_head.h"
#include "readers/json/json_splitter.h"
#include "readers/json/lateness.h"
#include "readers/reader.h"

static const char *const first_keys[] = {"name", "cat",  "ph",  "pid", "tid",
                                         "ts",   "args", "dur", "id",  NULL};
static const JsonLayout layout = {
    .list_key = "traceEvents", .own_key = "ph", .first_keys = first_keys, .has_one_list = true};

static void *begin_splitting(ByteStream *stream, Text head)
{
    return json_splitter_begin(&layout, stream, head);
}

static bool remake_page(int descriptor, const Page *page, char *bytes)
{
    return json_splitter_remake(&layout, descriptor, page, bytes);
}

static bool recognise(Text head)
{
    if (!json_has_objects(head))
        return false;
    const Text phase = json_after_key(head, "ph");
    return json_after_key(head, "traceEvents").bytes ||
           (phase.length >= 3 && phase.bytes[0] == '"' && g_ascii_isalpha(phase.bytes[1]) &&
            phase.bytes[2] == '"' &&
            (json_after_key(head, "ts").bytes || json_after_key(head, "pid").bytes));
}

static Nanos time_of_line(Text line)
{
    g_autoptr(GString) copy = g_string_new_len(line.bytes, (gssize)line.length);
    g_autoptr(GByteArray) records = g_byte_array_new();
    chrome_scan(copy, records);
    const ChromeEvent *event = (const ChromeEvent *)(const void *)records->data;
    return records->len > 0 && event->type >= EVENT_COMPLETE
               ? timestamp_time_of_day(timestamp_of(event->time))
               : NANOS_UNKNOWN;
}

static void *linker_new(Run *run, SourceId source, const LoadOptions *options)
{
    static const char *const kinds[EVENT_TYPE_COUNT] = {
        [EVENT_COMPLETE] = "slice",    [EVENT_BEGIN] = "slice",
        [EVENT_ASYNC_BEGIN] = "async", [EVENT_ASYNC_INSTANT] = "instant",
        [EVENT_INSTANT] = "instant",   [EVENT_COUNTER] = "counter",
        [EVENT_SAMPLE] = "sample",     [EVENT_FLOW_START] = "flow",
    };
    ChromeTrace *trace = g_new(ChromeTrace, 1);
    *trace = (ChromeTrace){
        .run = run,
        .slices = slices_new(run, source, options),
        .threads = threads_new(),
        .parser = json_parser_new(),
        .marks = g_array_new(FALSE, FALSE, sizeof(Mark)),
        .order = g_array_new(FALSE, FALSE, sizeof(Dated)),
        .swept_until = NANOS_UNKNOWN,
        .batches = options->follow || options->replay_speed > 0 ? lateness_new() : NULL,
        .exported = id_table_new(),
        .stated_links = g_array_new(FALSE, FALSE, sizeof(StatedLinks)),
        .changes = g_array_new(FALSE, FALSE, sizeof(ModuleEvent)),
        .operations = id_table_new(),
        .flows = id_table_new(),
        .early_ends = id_table_new(),
        .arrivals = g_array_new(FALSE, FALSE, sizeof(MarkId)),
    };
    for (EventType type = 0; type < EVENT_TYPE_COUNT; type++)
        trace->kinds[type] =
            kinds[type] ? symbols_intern(run->symbols, text_of(kinds[type])) : SYMBOL_NONE;
    return trace;
}

static void put_in_order(ChromeTrace *trace, Nanos time, uint32_t item)
{
    g_array_append_vals(trace->order, &(Dated){time, item}, 1);
}

static void add_mark(ChromeTrace *trace, const ChromeEvent *event, EventType type, LineNumber line)
{
    const ThreadId thread = threads_find(&trace->threads, event);
    const bool is_bound = event->type < EVENT_END;
    const Mark mark = {
        .time = event->time,
        .key = event->key,
        .line = line,
        .thread = thread,
        .name = type == EVENT_END ? SYMBOL_NONE : chrome_intern(trace, event->name),
        .slice =
            is_bound ? slices_count(&trace->slices) : thread_at(&trace->threads, thread)->latest,
        .type = (uint8_t)type,
        .is_bound = is_bound,
        .exported = event->exported,
    };
    thread_at(&trace->threads, thread)->has_events = true;
    g_array_append_val(trace->marks, mark);
    put_in_order(trace, event->time, mark_item(trace->marks->len));
}

static void add_slice(ChromeTrace *trace, const ChromeEvent *event, LineNumber line)
{
    const EventType type = event->type;
    const bool takes_time = type == EVENT_COMPLETE || type == EVENT_BEGIN;
    const Nanos duration = takes_time || type == EVENT_ASYNC_BEGIN ? event->duration : 0;
    const ThreadId thread_id = threads_find(&trace->threads, event);
    Thread *thread = thread_at(&trace->threads, thread_id);
    const Slice *before =
        thread->latest == SLICE_NONE ? NULL : slice_at(&trace->slices, thread->latest);
    const bool leads =
        takes_time && (!before || before->start != event->time || before->end == before->start ||
                       slice_type(before) == EVENT_BEGIN);
    Slice slice = {
        .start = event->time,
        .end = duration == NANOS_UNKNOWN ? NANOS_UNKNOWN : event->time + duration,
        .line = line,
        .kind = trace->kinds[type],
        .name = chrome_intern(trace, event->name.length > 0 ? event->name : text_of("(unnamed)")),
        .to = thread_id,
        .outcome = OUTCOME_DONE,
        .flags = type == EVENT_ASYNC_BEGIN ? SLICE_IN_BACKGROUND : 0,
        .role = (uint8_t)(type | (leads ? ROLE_LEADS : 0)),
    };
    chrome_set_data(&slice, event, event->args);
    const SliceId id = slices_add(&trace->slices, &slice);
    if (event->exported)
        chrome_restore_delivery(trace, event, id);
    thread->has_events = true;
    thread->latest = takes_time ? id : thread->latest;
    put_in_order(trace, event->time, slice_item(id));
    if (event_is_async(type))
        add_mark(trace, event, type, line);
    else if (event->flow_in || event->flow_out)
        add_mark(trace, event,
                 !event->flow_in   ? EVENT_FLOW_START
                 : event->flow_out ? EVENT_FLOW_STEP
                                   : EVENT_FLOW_END,
                 line);
}

static bool comes_too_late(ChromeTrace *trace, const ChromeEvent *event)
{
    if (event->type == EVENT_THREAD_NAME)
        return thread_at(&trace->threads, threads_find(&trace->threads, event))->module !=
               SYMBOL_NONE;
    return event->type >= EVENT_COMPLETE && event->time < trace->swept_until;
}

static void note_live_events(ChromeTrace *trace, const ChromeEvent *event, LineNumber line,
                             LineNumber end)
{
    Interval times = {NANOS_FOREVER, NANOS_UNKNOWN};
    for (; line < end; line++, event++) {
        if (event->type >= EVENT_COMPLETE)
            times = (Interval){MIN(times.start, event->time), MAX(times.end, event->time)};
        if (trace->warned_of_lateness || !comes_too_late(trace, event))
            continue;
        run_warn(trace->run, line,
                 "This event was written after later ones were shown, so some links or names may "
                 "be missing. "
                 "Open the trace again once it is complete.");
        trace->warned_of_lateness = true;
    }
    if (times.start <= times.end)
        lateness_note(trace->batches, times);
}

static void link_events(void *data, const GByteArray *records, LineNumber first_line)
{
    ChromeTrace *trace = data;
    const ChromeEvent *event = (const ChromeEvent *)(const void *)records->data;
    const LineNumber end = first_line + (LineNumber)(records->len / sizeof *event);
    if (trace->batches)
        note_live_events(trace, event, first_line, end);
    for (LineNumber line = first_line; line < end; line++, event++) {
        if (event->type >= EVENT_END) {
            stretch_note(&trace->slices.witnessed, event->time, line);
            add_mark(trace, event, event->type, line);
        } else if (event->type >= EVENT_COMPLETE) {
            add_slice(trace, event, line);
        } else if (event->type == EVENT_DAMAGED) {
            run_reject_line(trace->run, line, "This event could not be read: %s.",
                            event->name.bytes);
        } else if (event->type == EVENT_MODULE_CHANGE) {
            chrome_restore_change(trace, event, line);
        } else if (event->type == EVENT_ANCHOR) {
            thread_at(&trace->threads, threads_find(&trace->threads, event))->latest = SLICE_NONE;
        } else if (event->type != EVENT_IGNORED) {
            threads_note_name(&trace->threads, event);
            g_array_append_val(trace->run->setting_lines, line);
        }
    }
}

static bool settle(void *data)
{
    ChromeTrace *trace = data;
    const Nanos horizon = lateness_horizon(trace->batches);
    chrome_sweep(trace, horizon, false);
    return horizon != NANOS_FOREVER;
}

static bool linker_finish(void *data, GError **error)
{
    ChromeTrace *trace = data;
    chrome_sweep(trace, NANOS_FOREVER, true);
    oddity_report(trace->stray_ends, trace->run, "An end event has no begin event");
    oddity_report(trace->stray_flow_ends, trace->run, "A flow goes on or ends without a start");
    oddity_report(trace->restarted_flows, trace->run,
                  "A flow has no end before its id is used again");
    oddity_report(trace->early_arrivals, trace->run,
                  "A flow ends before it starts, so the clocks disagree");
    const bool finished = slices_finish(&trace->slices, error);
    threads_clear(&trace->threads);
    json_parser_free(trace->parser);
    g_array_unref(trace->marks);
    g_array_unref(trace->order);
    g_array_unref(trace->arrivals);
    g_clear_pointer(&trace->batches, g_array_unref);
    g_array_unref(trace->stated_links);
    g_array_unref(trace->changes);
    g_hash_table_unref(trace->exported);
    g_hash_table_unref(trace->operations);
    g_hash_table_unref(trace->flows);
    g_hash_table_unref(trace->early_ends);
    g_free(trace);
    return finished;
}

const Reader chrome_reader = {
    .name = "chrome",
    .title = "Chrome trace",
    .tick = NANOS_MICROSECOND,
    .keys_payloads = true,
    .transcoder = &(const Transcoder){begin_splitting, json_splitter_read, json_splitter_end,
                                      json_splitter_landmarks},
    .remake_page = remake_page,
    .recognise = recognise,
    .skip_banner = json_skip_banner,
    .scan = chrome_scan,
    .time_of_line = time_of_line,
    .linker_new = linker_new,
    .link = link_events,
    .settle = settle,
    .linker_finish = linker_finish,
};
