#include "readers/ros2/callbacks.h"

/* Deeper than any executor nests; the ends were not traced. */
enum { FRAME_LIMIT = 32 };

const Frame *callbacks_running(const Thread *thread)
{
    const GArray *frames = thread->frames;
    return frames->len > 0 ? &g_array_index(frames, Frame, frames->len - 1) : NULL;
}

static Take claim_take(System *system, Thread *thread)
{
    const Take take = thread->take;
    thread->take = (Take){0};
    if (take.send)
        ledger_send(&system->ledger, take.send)->claims--;
    return take;
}

/* rclpy traces no callbacks, and a node may poll for its messages. */
void callbacks_settle_take(System *system, Thread *thread)
{
    const Take take = claim_take(system, thread);
    if (!take.send || !take.endpoint)
        return;
    /* rclcpp throws away the middleware's copy of what it delivers within the process. */
    const Send *send = ledger_send(&system->ledger, take.send);
    if (take.endpoint->objects > 1 && !send->is_unseen && send->process == thread->process)
        return;
    Handling handling = {
        .started = take.at,
        .to = take.endpoint->node,
        .further_line = {take.buffered_line},
        .inferred = take.inferred,
    };
    if (take.endpoint->role == ROLE_SUBSCRIPTION) {
        handling.ended = (Instant){take.at.time, LINE_NONE};
        handling.outcome = OUTCOME_DONE;
        handling.inferred |= INFERRED_OUTCOME;
    }
    ledger_add_handling(&system->ledger, take.send, handling);
}

void callbacks_expect(System *system, Take take)
{
    Thread *thread = system->thread;
    callbacks_settle_take(system, thread);
    take.at = system->now;
    thread->take = take;
    ledger_send(&system->ledger, take.send)->claims++;
    if (take.endpoint && !thread->process->has_callbacks)
        callbacks_settle_take(system, thread);
}

/* `end` has no line if the callback's end is not in the trace. */
static void leave_frame(System *system, Thread *thread, Instant end)
{
    const Frame frame = *callbacks_running(thread);
    g_array_set_size(thread->frames, thread->frames->len - 1);
    frame.node->running--;
    Handling *handling = ledger_handling(&system->ledger, frame.handling);
    const Send *send = ledger_send(&system->ledger, handling->send);
    handling->is_end_timed = end.line != LINE_NONE;
    handling->ended = handling->is_end_timed ? end : (Instant){handling->started.time, LINE_NONE};
    handling->outcome = OUTCOME_DONE;
    if (send->kind == SEND_REQUEST)
        handling->outcome = send->stamp && !send->is_answered && handling->is_end_timed
                                ? OUTCOME_UNANSWERED
                                : OUTCOME_REPLIED;
    /* Before Kilted, responses are not traced. */
    if (!handling->is_end_timed || (send->kind == SEND_REQUEST && !send->stamp))
        handling->inferred |= INFERRED_OUTCOME;
    ledger_note_end(&system->ledger, frame.handling);
    thread->just_ended = frame.handling;
}

/* How many frames lie below that of the callback; all of them if it has none. */
static guint frames_below(const Thread *thread, uint64_t callback)
{
    for (guint i = thread->frames->len; i-- > 0;) {
        if (g_array_index(thread->frames, Frame, i).callback == callback)
            return i;
    }
    return thread->frames->len;
}

static void abandon_frames(System *system, Thread *thread, guint kept)
{
    while (thread->frames->len > kept)
        leave_frame(system, thread, (Instant){0});
}

static SendId add_firing(System *system, Endpoint *timer)
{
    const Send firing = {
        .at = system->now,
        .process = system->thread->process,
        .name = names_timer(system->names, timer),
        .kind = SEND_TIMER,
        .is_timed = true,
    };
    return ledger_add_send(&system->ledger, &firing);
}

/* For a callback with no take before it. */
static SendId add_source(System *system, Endpoint *endpoint)
{
    if (!endpoint)
        return system_unseen_send(system, SEND_CALLBACK, NULL);
    if (endpoint->role == ROLE_TIMER)
        return add_firing(system, endpoint);
    return system_unseen_send(system, endpoint->role == ROLE_SERVICE ? SEND_REQUEST : SEND_TOPIC,
                              endpoint);
}

void callbacks_start(System *system, const RosEvent *event)
{
    Thread *thread = system->thread;
    const uint64_t callback = event->values[ROS_SUBJECT];
    const Frame *outer = callbacks_running(thread);
    const bool stale =
        outer && (outer->losses != system->losses || thread->frames->len == FRAME_LIMIT);
    abandon_frames(system, thread, stale ? 0 : frames_below(thread, callback));

    Endpoint *endpoint = names_endpoint(system->names, thread->process, ADDRESS_CALLBACK, callback);
    if ((endpoint && thread->take.endpoint != endpoint) ||
        (event->values[ROS_FLAG] && !thread->take.is_intra_process))
        callbacks_settle_take(system, thread);
    const Take take = claim_take(system, thread);
    const SendId send = take.send ? take.send : add_source(system, endpoint);
    Node *node = endpoint        ? endpoint->node
                 : take.endpoint ? take.endpoint->node
                                 : &thread->process->stand_in;
    if (ledger_send(&system->ledger, send)->name == SYMBOL_NONE) {
        ledger_send(&system->ledger, send)->name =
            names_stand_in(system->names, "callback", callback);
        system_miss_names(system);
    }
    const Handling handling = {
        .started = system->now,
        .to = node,
        .further_line = {take.at.line, take.buffered_line},
        .inferred = take.inferred,
        .is_in_callback = true,
    };
    const Frame frame = {callback, ledger_add_handling(&system->ledger, send, handling), node,
                         system->losses};
    g_array_append_val(thread->frames, frame);
    node->running++;
    thread->just_ended = thread->unstamped = thread->intra_published = 0;
}

void callbacks_end(System *system, const RosEvent *event)
{
    Thread *thread = system->thread;
    callbacks_settle_take(system, thread);
    thread->unstamped = thread->intra_published = 0;
    const guint below = frames_below(thread, event->values[ROS_SUBJECT]);
    if (below == thread->frames->len)
        return;
    abandon_frames(system, thread, below + 1);
    leave_frame(system, thread, system->now);
}

void callbacks_finish(System *system, Thread *thread)
{
    callbacks_settle_take(system, thread);
    if (callbacks_running(thread))
        source_clock_read(&system->ledger.clock, timestamp_of(system->now.time), system->now.line);
}
