#include "readers/ros2/services.h"

#include "readers/ros2/callbacks.h"

/* Stands in for a stamp, and is never 0. */
static uint64_t request_key(uint64_t gid, const RosEvent *event)
{
    const uint64_t parts[] = {gid, event->values[ROS_NUMBER]};
    return text_hash((Text){(const char *)parts, sizeof parts}) | 1;
}

static uint64_t key_at_client(System *system, const RosEvent *event)
{
    const Process *process = system->thread->process;
    const uint64_t gid = names_client_gid(system->names, process, event->values[ROS_RMW]);
    return request_key(gid ? gid : event->values[ROS_RMW] + process->id, event);
}

/* The request is claimed until it is answered. */
static void await_answer(System *system, SendId id, uint64_t key)
{
    ledger_send(&system->ledger, id)->claims++;
    system_stamp(system, id, key);
}

/* Returns false if that was known. */
static bool note_answer(Send *request)
{
    if (request->is_answered)
        return false;
    request->is_answered = true;
    request->claims--;
    return true;
}

void services_send_request(System *system, const RosEvent *event)
{
    const uint64_t handle = event->values[ROS_RMW];
    const Endpoint *client = system_endpoint(system, ROLE_CLIENT, ADDRESS_RMW, handle);
    await_answer(system, system_send(system, SEND_REQUEST, client, "client", handle),
                 key_at_client(system, event));
}

void services_take_request(System *system, const RosEvent *event)
{
    if (!event->values[ROS_FLAG])
        return;
    const Endpoint *service =
        system_endpoint(system, ROLE_SERVICE, ADDRESS_RMW, event->values[ROS_RMW]);
    const uint64_t key = request_key(event->values[ROS_RELATED], event);
    SendId id = system_stamped(system, service, key);
    if (!id) {
        id = system_unseen_send(system, SEND_REQUEST, service);
        await_answer(system, id, key);
    }
    callbacks_expect(system, (Take){.send = id, .endpoint = service});
}

static void end_with_reply(System *system, HandlingId id)
{
    Handling *handling = ledger_handling(&system->ledger, id);
    handling->ended = system->now;
    handling->is_end_timed = true;
    handling->outcome = OUTCOME_REPLIED;
    ledger_note_end(&system->ledger, id);
}

/* rclcpp responds just after the callback, unless the service does so itself, then or later. */
static void reply(System *system, HandlingId id)
{
    Handling *handling = ledger_handling(&system->ledger, id);
    if (!handling->is_in_callback || system->thread->just_ended == id) {
        end_with_reply(system, id);
        return;
    }
    handling->further_line[1] = system->now.line;
    if (handling->outcome == OUTCOME_UNANSWERED) {
        handling->outcome = OUTCOME_REPLIED;
        ledger_note_end(&system->ledger, id);
    }
}

void services_send_response(System *system, const RosEvent *event)
{
    const Ledger *ledger = &system->ledger;
    const Endpoint *service =
        system_endpoint(system, ROLE_SERVICE, ADDRESS_RMW, event->values[ROS_RMW]);
    const SendId request =
        system_stamped(system, service, request_key(event->values[ROS_RELATED], event));
    if (!request)
        return;
    callbacks_settle_take(system, system->thread);
    note_answer(ledger_send(ledger, request));
    for (HandlingId id = ledger_send(ledger, request)->first_handling; id;
         id = ledger_handling(ledger, id)->next) {
        if (!service || ledger_handling(ledger, id)->to == service->node)
            reply(system, id);
    }
}

/* This is all that tells of the reply of a server that is not in the trace. */
void services_take_response(System *system, const RosEvent *event)
{
    Ledger *ledger = &system->ledger;
    const SendId request =
        event->values[ROS_FLAG] ? system_stamped(system, NULL, key_at_client(system, event)) : 0;
    if (!request || !note_answer(ledger_send(ledger, request)))
        return;
    HandlingId id = ledger_send(ledger, request)->first_handling;
    if (!id)
        id = ledger_add_handling(ledger, request, (Handling){0});
    system->thread->just_ended = 0;
    reply(system, id);
}
