/* ROS 2 traces: the folder that `ros2 trace` writes, and its events as runview lists them, which is
 * what an excerpt holds. */
#include "readers/reader.h"

#include "readers/ros2/system.h"
#include "readers/ros2/trace_folder.h"

typedef struct {
    Run *run;
    System system;
    uint64_t discarded;
    LineNumber first_loss_line;
    gint64 last_read_at;
} Linker;

#define EVENT_MARK "] ros2:"

static bool recognise_listing(Text head)
{
    enum { LINES_TRIED = 200 };
    for (int i = 0; i < LINES_TRIED && head.length > 0; i++) {
        const Text line = text_trimmed(text_take_line(&head));
        const bool is_event =
            ros_event_parse(line).type != ROS_UNREADABLE && text_count(line, '\r') == 0;
        /* The first line may have lost its start. */
        if (!is_event && line.length > 0 && i > 0)
            return false;
        if (is_event && memmem(line.bytes, line.length, EVENT_MARK, strlen(EVENT_MARK)))
            return true;
    }
    return false;
}

static Text skip_banner(Text head)
{
    return reader_skip_to(head, EVENT_MARK);
}

static Nanos time_of_line(Text line)
{
    const RosEvent event = ros_event_parse(line);
    return event.type == ROS_UNREADABLE ? NANOS_UNKNOWN
                                        : timestamp_time_of_day(timestamp_of(event.time));
}

static void *linker_new(Run *run, SourceId source, const LoadOptions *options)
{
    Linker *linker = g_new(Linker, 1);
    *linker = (Linker){.run = run};
    system_init(&linker->system, run, source, options);
    return linker;
}

static void *folder_linker_new(Run *run, SourceId source, const LoadOptions *options)
{
    if (options->follow)
        g_ptr_array_add(
            run->warnings,
            g_strdup_printf("%s is read as it is now; a ROS 2 trace cannot be followed.",
                            log_text_source_name(run->text, source)));
    return linker_new(run, source, options);
}

static void link_event(Linker *linker, const RosEvent *event, LineNumber line)
{
    switch (event->type) {
    case ROS_UNREADABLE:
        run_note_unread(linker->run, linker->system.ledger.clock.source, line, 1);
        break;
    case ROS_DAMAGED:
        run_warn_of_mistake(linker->run, line, "%.*s", (int)event->name.length, event->name.bytes);
        linker->system.losses++;
        break;
    case ROS_DISCARDED:
        linker->discarded += event->values[ROS_NUMBER];
        if (linker->first_loss_line == LINE_NONE)
            linker->first_loss_line = line;
        linker->system.losses++;
        break;
    default:
        system_apply(&linker->system, event, line);
        break;
    }
}

static void link_events(void *linker, const GByteArray *records, LineNumber first_line)
{
    const RosEvent *events = (const RosEvent *)(const void *)records->data;
    for (size_t i = 0; i < records->len / sizeof(RosEvent); i++)
        link_event(linker, &events[i], first_line + events[i].index);
    ((Linker *)linker)->last_read_at = g_get_monotonic_time();
}

static bool completes_line(void *linker, Text cut_line, const GByteArray *records)
{
    (void)linker;
    const RosEvent *first = (const RosEvent *)(const void *)records->data;
    return records->len == 0 || first->index > 0 || first->type == ROS_UNREADABLE ||
           ros_event_parse(cut_line).type == ROS_UNREADABLE;
}

static bool continue_with_piece(void *data, const GByteArray *records, SourceId source)
{
    Linker *linker = data;
    const RosEvent *first = (const RosEvent *)(const void *)records->data;
    if (records->len > 0 && first->type != ROS_UNREADABLE && first->time < linker->system.now.time)
        return false;
    linker->system.ledger.clock.source = source;
    return true;
}

static bool settle(void *data)
{
    Linker *linker = data;
    /* A replay may be paused, and its own clock goes on when it does. */
    return linker->system.ledger.options->follow &&
           ledger_release_in_silence(&linker->system.ledger, linker->system.now.time,
                                     (g_get_monotonic_time() - linker->last_read_at) *
                                         NANOS_MICROSECOND);
}

static void warn_of_gaps(const Linker *linker)
{
    const Ledger *ledger = &linker->system.ledger;
    if (linker->first_loss_line != LINE_NONE)
        run_warn(linker->run, linker->first_loss_line,
                 "The tracer's buffers were full, and it discarded %s events from here on.",
                 linker->discarded > 1 ? count_as_caption(linker->discarded).text : "some");
    if (ledger->unlinked == 1)
        run_warn(linker->run, ledger->first_unlinked_line,
                 "This message has no sender, because its publish is not in the trace.");
    else if (ledger->unlinked > 1)
        run_warn(linker->run, ledger->first_unlinked_line,
                 "%s messages have no sender, because their publishes are not in the trace; this "
                 "is the first.",
                 count_as_caption(ledger->unlinked).text);
}

static bool linker_finish(void *data, GError **error)
{
    g_autofree Linker *linker = data;
    system_finish(&linker->system);
    warn_of_gaps(linker);
    return source_clock_finish(&linker->system.ledger.clock, error);
}

const Reader ros2_reader = {
    .name = "ros2",
    .title = "ROS 2",
    .tick = 1,
    .transcoder = &ros_trace_transcoder,
    .recognise_folder = ros_trace_recognise,
    .scan = ros_events_scan,
    .time_of_line = time_of_line,
    .linker_new = folder_linker_new,
    .link = link_events,
    .linker_finish = linker_finish,
};

const Reader ros2_text_reader = {
    .name = "ros2-text",
    .title = "ROS 2 events as text",
    .tick = 1,
    .recognise = recognise_listing,
    .skip_banner = skip_banner,
    .scan = ros_events_scan,
    .time_of_line = time_of_line,
    .linker_new = linker_new,
    .link = link_events,
    .completes_line = completes_line,
    .continue_with_piece = continue_with_piece,
    .settle = settle,
    .linker_finish = linker_finish,
};
