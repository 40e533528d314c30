#include "recorder.h"

#include <fcntl.h>

#define START_OF_RUN (10 * NANOS_HOUR)

Recorder recorder_new(void)
{
    const char *header =
        "Logging Task Control Server 3.8.5 (Nov-09-09) on Sat Jan  2 10:00:00 2027\n";
    Run *run = run_new();
    run_add_source(run, "exact", open("/dev/null", O_RDONLY | O_CLOEXEC),
                   (Source){.tick = NANOS_MICROSECOND});
    run_adopt_clock(run, START_OF_RUN);
    return (Recorder){{g_string_new(header), g_string_new(header), run}, 1, 0};
}

void recording_clear(Recording *recording)
{
    g_string_free(recording->log, TRUE);
    g_string_free(recording->log_without_ids, TRUE);
    run_free(recording->exact);
}

/* Adds lines to both logs, and to one without the ids in braces. Returns when and where. */
G_GNUC_PRINTF(3, 4) static Moment put(Recorder *recorder, bool timed, const char *format, ...)
{
    const Nanos time = START_OF_RUN + (Nanos)recorder->now * NANOS_MICROSECOND;
    const Moment moment = {time, recorder->line + 1, timed};
    GString *log = recorder->out.log;
    const size_t start = log->len;
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(log, format, arguments);
    va_end(arguments);
    g_string_append_printf(log, timed ? " %s\n" : "%.0s\n",
                           nanos_as_clock(time, 10 * NANOS_MILLISECOND).text);
    for (const char *at = log->str + start; *at; at++) {
        if (at[0] == ' ' && at[1] == '{')
            at = strchr(at, '}');
        else
            g_string_append_c(recorder->out.log_without_ids, *at);
        recorder->line += *at == '\n';
    }
    if (timed)
        run_extend(recorder->out.exact, time);
    return moment;
}

static Symbol symbol_of(const Recorder *recorder, char letter, int number)
{
    g_autofree char *name = g_strdup_printf("%c%d", letter, number);
    return symbols_intern(recorder->out.exact->symbols, text_of(name));
}

static const char *class_of(const Message *message)
{
    return message->is_query ? "Query" : "Broadcast";
}

void record_sending(Recorder *recorder, Message *message, bool queued)
{
    Run *run = recorder->out.exact;
    message->id = run->deliveries.count + 1;
    const Moment moment =
        put(recorder, true, "%s t%d {%u}: m%d {%d} --> %sm%d (%s)", class_of(message),
            message->topic, message->id, message->from, message->parent ? (int)message->parent : -1,
            queued ? "Resource " : "", message->to, queued ? "Pending" : "Sent");
    const Route route = {.name = symbol_of(recorder, 't', message->topic),
                         .from = symbol_of(recorder, 'm', message->from),
                         .to = symbol_of(recorder, 'm', message->to),
                         .expects_reply = message->is_query};
    run_add_delivery(run, &route, moment, message->parent, DELIVERY_NONE);
    if (!queued)
        run_set_stage(run, message->id, STAGE_STARTED, moment);
}

void record_start(Recorder *recorder, const Message *message)
{
    run_set_stage(recorder->out.exact, message->id, STAGE_STARTED,
                  put(recorder, true, "%s t%d {%u}: Resource m%d --> m%d (Sent)", class_of(message),
                      message->topic, message->id, message->to, message->to));
}

static Moment put_end(Recorder *recorder, const Message *message, Outcome outcome)
{
    switch (outcome) {
    case OUTCOME_REPLIED:
        return put(recorder, true, "  Reply t%d {%u}: m%d --> m%d {%d}", message->topic,
                   message->id, message->to, message->from,
                   message->parent ? (int)message->parent : -1);
    case OUTCOME_DROPPED:
        return put(recorder, true, "PENDING LIMIT: Deleted message t%d {%u}", message->topic,
                   message->id);
    case OUTCOME_LOST:
        return put(recorder, false, "Clearing handler for message t%d {%u}", message->topic,
                   message->id);
    default:
        return put(recorder, true, "  Done t%d {%u}:", message->topic, message->id);
    }
}

void record_end(Recorder *recorder, const Message *message, Outcome outcome)
{
    Run *run = recorder->out.exact;
    run_set_stage(run, message->id, STAGE_ENDED, put_end(recorder, message, outcome));
    deliveries_set_outcome(&run->deliveries, message->id, outcome);
}

void record_module(Recorder *recorder, int module, ModuleChange change)
{
    const bool left = change == MODULE_LEFT;
    const Moment moment =
        change == MODULE_CONNECTED
            ? put(recorder, false,
                  " Received a new connection: %d\n   modName : m%d\n   hostName: localhost",
                  module, module)
            : put(recorder, false,
                  "%sClosed Connection Detected from: sd: 7:\n%s Closing m%d on localhost\n"
                  "close Module: Closing m%d",
                  left ? "x_ipcClose: " : "", left ? "x_ipcClose:" : "", module, module);
    const ModuleEvent event = {symbol_of(recorder, 'm', module), change, moment.position,
                               moment.line};
    g_array_append_val(recorder->out.exact->module_events, event);
}
