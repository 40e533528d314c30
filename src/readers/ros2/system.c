#include "readers/ros2/system.h"

#include "readers/ros2/callbacks.h"
#include "readers/ros2/intra_process.h"
#include "readers/ros2/services.h"
#include "readers/ros2/topics.h"

/* Stamps are nanoseconds, so more sends than this share one only if they are faked. */
enum { SAME_STAMP_LIMIT = 64 };

static void free_thread(void *thread)
{
    g_array_unref(((Thread *)thread)->frames);
    g_free(thread);
}

void system_init(System *system, Run *run, SourceId source, const LoadOptions *options)
{
    *system = (System){
        .names = names_new(run->symbols),
        .threads = symbols_new(free_thread),
        .stamps = symbols_new(NULL),
        .messages = symbols_new(NULL),
        .slots = symbols_new(g_free),
    };
    ledger_init(&system->ledger, run, source, options);
}

void system_finish(System *system)
{
    for (Symbol i = 1; i <= symbols_count(system->threads); i++)
        callbacks_finish(system, *symbols_value(system->threads, i));
    topics_finish(system);
    intra_process_finish(system);
    ledger_finish(&system->ledger);
    symbols_free(system->threads);
    symbols_free(system->stamps);
    symbols_free(system->messages);
    symbols_free(system->slots);
    names_free(system->names);
}

static Thread *thread_of(System *system, const RosEvent *event)
{
    void **slot = symbols_value_of_numbers(system->threads, text_hash(event->host), event->process,
                                           event->thread);
    if (!*slot) {
        Thread *thread = g_new(Thread, 1);
        *thread = (Thread){.process = names_process(system->names, event),
                           .frames = g_array_new(FALSE, FALSE, sizeof(Frame))};
        *slot = thread;
    }
    return *slot;
}

static void learn(System *system, const RosEvent *event)
{
    Run *run = system->ledger.clock.run;
    g_array_append_val(run->setting_lines, system->now.line);
    const Node *node = names_learn(system->names, system->thread->process, event);
    if (!node)
        return;
    const Moment now =
        source_clock_read(&system->ledger.clock, timestamp_of(event->time), system->now.line);
    const ModuleEvent arrival = {node->name, MODULE_CONNECTED, now.position, now.line};
    g_array_append_val(run->module_events, arrival);
}

void system_apply(System *system, const RosEvent *event, LineNumber line)
{
    static void (*const handlers[])(System *, const RosEvent *) = {
        [ROS_PUBLISH] = topics_publish,
        [ROS_RMW_PUBLISH] = topics_rmw_publish,
        [ROS_STAMP] = topics_stamp,
        [ROS_TAKE] = topics_take,
        [ROS_DISPATCH] = topics_dispatch,
        [ROS_INTRA_PUBLISH] = intra_process_publish,
        [ROS_INTRA_COPY] = intra_process_copy,
        [ROS_INTRA_DISPATCH] = intra_process_dispatch,
        [ROS_ENQUEUE] = intra_process_enqueue,
        [ROS_DEQUEUE] = intra_process_dequeue,
        [ROS_SEND_REQUEST] = services_send_request,
        [ROS_TAKE_REQUEST] = services_take_request,
        [ROS_SEND_RESPONSE] = services_send_response,
        [ROS_TAKE_RESPONSE] = services_take_response,
        [ROS_CALLBACK_START] = callbacks_start,
        [ROS_CALLBACK_END] = callbacks_end,
    };
    /* One time alone may be wild, and does not age what is held. */
    const Nanos reached = MIN(system->now.time, event->time);
    system->now = (Instant){event->time, line};
    if (!system->ledger.clock.saw_time)
        source_clock_read(&system->ledger.clock, timestamp_of(event->time), line);
    if (event->type == ROS_OTHER)
        return;
    system->thread = thread_of(system, event);
    if (ros_event_announces(event->type))
        learn(system, event);
    else
        handlers[event->type](system, event);
    ledger_release(&system->ledger, reached);
}

Endpoint *system_endpoint(const System *system, RosRole role, AddressKind kind, uint64_t address)
{
    Endpoint *endpoint = names_endpoint(system->names, system->thread->process, kind, address);
    return endpoint && endpoint->role == role ? endpoint : NULL;
}

void system_miss_names(System *system)
{
    if (!system->warned_of_names)
        run_warn(system->ledger.clock.run, system->now.line,
                 "Names are missing, so processes and addresses stand in for nodes and topics. "
                 "A trace holds the names only if it is started before the nodes.");
    system->warned_of_names = true;
}

static void set_topic(Send *send, Topic *topic)
{
    send->topic = topic;
    send->name = topic->name;
    send->is_housekeeping = topic->is_housekeeping;
}

SendId system_send(System *system, SendKind kind, const Endpoint *endpoint, const char *what,
                   uint64_t address)
{
    const Process *process = system->thread->process;
    const Frame *frame = callbacks_running(system->thread);
    Send send = {
        .at = system->now,
        .process = process,
        .from = frame ? frame->node : &process->stand_in,
        .publisher = endpoint,
        .parent = frame ? frame->handling : 0,
        .kind = kind,
        .is_timed = true,
    };
    if (endpoint) {
        set_topic(&send, endpoint->topic);
        /* The nodes of a process announce their log publishers at one address on the stack. */
        if (!frame || endpoint->topic != process->log_topic)
            send.from = endpoint->node;
    } else if (kind == SEND_TOPIC && process->log_topic) {
        /* And rcl logs through a copy at another. */
        send.name = process->log_topic->name;
        send.is_housekeeping = true;
    } else {
        send.name = names_stand_in(system->names, what, address);
        system_miss_names(system);
    }
    return ledger_add_send(&system->ledger, &send);
}

SendId system_unseen_send(System *system, SendKind kind, const Endpoint *receiver)
{
    Send send = {
        .at = system->now, .process = system->thread->process, .kind = kind, .is_unseen = true};
    if (receiver && receiver->topic)
        set_topic(&send, receiver->topic);
    return ledger_add_send(&system->ledger, &send);
}

/* A take comes before its send if the hosts' clocks disagree, or if the middleware records the send
 * only once it is done. */
static void replace_by_unseen(System *system, Send *send, Send *unseen)
{
    const bool same_host = send->process->host == unseen->process->host;
    if (!same_host && !system->warned_of_clocks) {
        run_warn(system->ledger.clock.run, send->at.line,
                 "This was taken %s before it was sent, so the hosts' clocks disagree. Times are "
                 "shown as logged.",
                 nanos_as_duration(send->at.time - unseen->at.time).text);
        system->warned_of_clocks = true;
    }
    if (!same_host || send->at.time < unseen->at.time) {
        unseen->at = send->at;
        unseen->is_timed = true;
    }
    if (send->topic)
        set_topic(unseen, send->topic);
    unseen->process = send->process;
    unseen->from = send->from;
    unseen->parent = send->parent;
    unseen->further_line[0] = send->further_line[0];
    unseen->further_line[1] = system->now.line;
    unseen->is_unseen = false;
    send->is_replaced = true;
}

static SendId find_on_topic(const Ledger *ledger, SendId id, const Topic *topic)
{
    for (guint tried = 0; id && tried < SAME_STAMP_LIMIT; tried++) {
        const Send *send = ledger_send(ledger, id);
        if (!topic || !send->topic || send->topic == topic)
            return id;
        id = send->same_stamp;
    }
    return 0;
}

void system_stamp(System *system, SendId id, uint64_t stamp)
{
    Ledger *ledger = &system->ledger;
    Send *send = ledger_send(ledger, id);
    void **last = symbols_value_of_numbers(system->stamps, stamp, 0, 0);
    const SendId earlier = find_on_topic(ledger, GPOINTER_TO_UINT(*last), send->topic);
    send->stamp = stamp;
    if (earlier > ledger->released && ledger_send(ledger, earlier)->is_unseen && !send->is_unseen) {
        replace_by_unseen(system, send, ledger_send(ledger, earlier));
        return;
    }
    send->same_stamp = GPOINTER_TO_UINT(*last);
    *last = GUINT_TO_POINTER(id);
}

SendId system_stamped(System *system, const Endpoint *endpoint, uint64_t stamp)
{
    const SendId last = GPOINTER_TO_UINT(*symbols_value_of_numbers(system->stamps, stamp, 0, 0));
    const SendId id = find_on_topic(&system->ledger, last, endpoint ? endpoint->topic : NULL);
    if (id && endpoint && !ledger_send(&system->ledger, id)->topic)
        set_topic(ledger_send(&system->ledger, id), endpoint->topic);
    return id;
}
