#include "readers/ros2/intra_process.h"

#include "readers/ros2/callbacks.h"

typedef struct {
    SendId send; /* 0 if it is empty */
    const Endpoint *subscription;
    LineNumber line;
    uint32_t losses; /* the system's, when it was filled */
} Slot;

/* A handler may publish the very message that it got, so the topic is part of the key. */
static void **message_at(System *system, const Topic *topic, uint64_t address)
{
    return symbols_value_of_numbers(system->messages, system->thread->process->id,
                                    topic ? topic->name : SYMBOL_NONE, address);
}

static void note_address(System *system, uint64_t address)
{
    Thread *thread = system->thread;
    const Topic *topic = ledger_send(&system->ledger, thread->intra_published)->topic;
    thread->intra_message = address;
    *message_at(system, topic, address) = GUINT_TO_POINTER(thread->intra_published);
}

void intra_process_publish(System *system, const RosEvent *event)
{
    Thread *thread = system->thread;
    const uint64_t handle = event->values[ROS_SUBJECT];
    const Endpoint *publisher = system_endpoint(system, ROLE_PUBLISHER, ADDRESS_RCL, handle);
    thread->intra_published = system_send(system, SEND_TOPIC, publisher, "publisher", handle);
    thread->intra_publisher = handle;
    thread->unstamped = 0;
    note_address(system, event->values[ROS_RELATED]);
}

void intra_process_copy(System *system, const RosEvent *event)
{
    Thread *thread = system->thread;
    if (!thread->intra_published || thread->intra_message != event->values[ROS_SUBJECT])
        return;
    note_address(system, event->values[ROS_RELATED]);
    thread->intra_message = event->values[ROS_SUBJECT];
}

void intra_process_dispatch(System *system, const RosEvent *event)
{
    const Endpoint *subscription =
        system_endpoint(system, ROLE_SUBSCRIPTION, ADDRESS_CALLBACK, event->values[ROS_SUBJECT]);
    const Take *taken = &system->thread->take;
    if (taken->buffered_line != LINE_NONE && taken->endpoint == subscription)
        return;
    const SendId id = GPOINTER_TO_UINT(
        *message_at(system, subscription ? subscription->topic : NULL, event->values[ROS_RELATED]));
    if (id)
        callbacks_expect(system,
                         (Take){.send = id, .endpoint = subscription, .is_intra_process = true});
}

static Slot *slot_of(System *system, const RosEvent *event)
{
    void **slot = symbols_value_of_numbers(system->slots, system->thread->process->id,
                                           event->values[ROS_SUBJECT], event->values[ROS_NUMBER]);
    if (!*slot)
        *slot = g_new0(Slot, 1);
    return *slot;
}

static Slot empty_slot(System *system, Slot *slot)
{
    const Slot held = *slot;
    *slot = (Slot){0};
    if (held.send)
        ledger_send(&system->ledger, held.send)->claims--;
    return held;
}

/* For a message that never left its slot. */
static void add_untaken(System *system, Slot slot, Outcome outcome)
{
    if (!slot.send || !slot.subscription || slot.losses != system->losses)
        return;
    const Handling handling = {
        .ended = system->now,
        .to = slot.subscription->node,
        .further_line = {slot.line},
        .outcome = outcome,
        .is_end_timed = true,
    };
    ledger_add_handling(&system->ledger, slot.send, handling);
}

void intra_process_enqueue(System *system, const RosEvent *event)
{
    Slot *slot = slot_of(system, event);
    const Slot held = empty_slot(system, slot);
    if (event->values[ROS_FLAG])
        add_untaken(system, held, OUTCOME_DROPPED);
    const Endpoint *subscription =
        system_endpoint(system, ROLE_SUBSCRIPTION, ADDRESS_RING, event->values[ROS_SUBJECT]);
    const SendId id = system->thread->intra_published;
    Send *send = ledger_send(&system->ledger, id);
    /* A latching publisher has a buffer of its own, which no subscription empties. */
    if (!id || send->topic != (subscription ? subscription->topic : NULL))
        return;
    *slot = (Slot){id, subscription, system->now.line, system->losses};
    send->claims++;
}

void intra_process_dequeue(System *system, const RosEvent *event)
{
    const Slot held = empty_slot(system, slot_of(system, event));
    if (held.send)
        callbacks_expect(system, (Take){.send = held.send,
                                        .endpoint = held.subscription,
                                        .buffered_line = held.line,
                                        .is_intra_process = true});
}

void intra_process_finish(System *system)
{
    for (Symbol i = 1; i <= symbols_count(system->slots); i++)
        add_untaken(system, *(const Slot *)*symbols_value(system->slots, i), OUTCOME_OPEN);
}
