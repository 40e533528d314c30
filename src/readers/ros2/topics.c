#include "readers/ros2/topics.h"

#include "base/bisect.h"
#include "readers/ros2/callbacks.h"

/* How long after rcl_publish the middleware may still stamp the message. */
#define LONGEST_STAMPING (250 * NANOS_MILLISECOND)

/* How many publishes may be under way on one topic at once. */
enum { RIVAL_LIMIT = 16 };

static SendId publish_at(const Topic *topic, guint index)
{
    return g_array_index(topic->publishes, SendId, index);
}

static void enter_middleware(System *system, SendId id)
{
    Send *send = ledger_send(&system->ledger, id);
    if (send->topic) {
        g_array_append_val(send->topic->publishes, id);
        send->place = send->topic->publishes->len;
    }
    system->thread->unstamped = id;
    system->thread->intra_published = 0;
}

void topics_publish(System *system, const RosEvent *event)
{
    const Thread *thread = system->thread;
    const uint64_t handle = event->values[ROS_SUBJECT];
    SendId id = thread->intra_published;
    if (id && thread->intra_publisher == handle)
        ledger_send(&system->ledger, id)->further_line[0] = system->now.line;
    else
        id = system_send(system, SEND_TOPIC,
                         system_endpoint(system, ROLE_PUBLISHER, ADDRESS_RCL, handle), "publisher",
                         handle);
    enter_middleware(system, id);
}

void topics_stamp(System *system, const RosEvent *event)
{
    const SendId id = system->thread->unstamped;
    const uint64_t stamp = event->values[ROS_NUMBER];
    if (!id || stamp == 0)
        return;
    system->thread->unstamped = 0;
    Send *send = ledger_send(&system->ledger, id);
    send->further_line[1] = system->now.line;
    if (send->stamp == 0)
        system_stamp(system, id, stamp);
}

/* Since Jazzy it names the publisher, which covers what rcl_publish leaves out or misnames. */
void topics_rmw_publish(System *system, const RosEvent *event)
{
    const Endpoint *publisher =
        system_endpoint(system, ROLE_PUBLISHER, ADDRESS_RMW, event->values[ROS_RMW]);
    if (publisher && event->values[ROS_RMW] != 0) {
        Send *send = ledger_send(&system->ledger, system->thread->unstamped);
        if (system->thread->unstamped && (!send->topic || send->topic == publisher->topic))
            send->from = publisher->node;
        else
            enter_middleware(system, system_send(system, SEND_TOPIC, publisher, NULL, 0));
    }
    topics_stamp(system, event);
}

static guint count_until(const Ledger *ledger, const Topic *topic, Nanos time)
{
    guint low = 0;
    BISECT(low, topic->publishes->len, middle,
           ledger_send(ledger, publish_at(topic, middle))->at.time <= time);
    return low;
}

/* Humble and Iron do not trace the stamp at the sender. It is then that of the topic's last publish
 * before it, or of another publisher's if that one already has its stamp. */
static SendId infer_publish(System *system, const Topic *topic, uint64_t stamp)
{
    Ledger *ledger = &system->ledger;
    if (stamp > (uint64_t)system->now.time)
        return 0;
    const guint count = count_until(ledger, topic, (Nanos)stamp);
    for (guint back = 1; back <= MIN(count, RIVAL_LIMIT); back++) {
        const SendId id = publish_at(topic, count - back);
        Send *send = ledger_send(ledger, id);
        const Send *latest = ledger_send(ledger, publish_at(topic, count - 1));
        if ((Nanos)stamp - send->at.time > LONGEST_STAMPING)
            break;
        if (send->stamp == 0 && (send == latest || send->publisher != latest->publisher)) {
            send->is_stamp_inferred = true;
            system_stamp(system, id, stamp);
            return id;
        }
    }
    return 0;
}

static bool was_bound_for(const Endpoint *subscription, const Send *send)
{
    return !send->is_replaced && !subscription_is_local(subscription, send) &&
           g_hash_table_contains(subscription->heard, send->publisher);
}

/* No event tells of a message that a full queue pushed out. One that the subscription passed over
 * is taken for that if it came from a publisher that it hears, and enough others followed. */
static void note_if_pushed_out(System *system, const Endpoint *subscription, guint index)
{
    const Topic *topic = subscription->topic;
    const SendId id = publish_at(topic, index);
    if (subscription->depth == 0 || subscription->depth >= topic->publishes->len - index ||
        !was_bound_for(subscription, ledger_send(&system->ledger, id)))
        return;
    const Send *pusher =
        ledger_send(&system->ledger, publish_at(topic, index + (guint)subscription->depth));
    const Handling drop = {
        .ended = {pusher->at.time, LINE_NONE},
        .to = subscription->node,
        .outcome = OUTCOME_DROPPED,
        .inferred = INFERRED_TO | INFERRED_ENDED | INFERRED_OUTCOME,
        .is_end_timed = true,
    };
    ledger_add_handling(&system->ledger, id, drop);
}

static bool is_followed_closely(const System *system, const Endpoint *subscription)
{
    return subscription->heard && subscription->losses_at_take == system->losses;
}

static void pass_on_to(System *system, Endpoint *subscription, const Send *taken)
{
    for (guint index = subscription->passed;
         is_followed_closely(system, subscription) && index + 1 < taken->place; index++)
        note_if_pushed_out(system, subscription, index);
    subscription->passed = MAX(subscription->passed, taken->place);
    subscription->last_take = system->now.time;
    subscription->losses_at_take = system->losses;
    if (!subscription->heard)
        subscription->heard = g_hash_table_new(NULL, NULL);
    g_hash_table_add(subscription->heard, (void *)taken->publisher);
}

static void take(System *system, Endpoint *subscription, uint64_t stamp)
{
    SendId id = stamp ? system_stamped(system, subscription, stamp) : 0;
    if (!id && stamp && subscription)
        id = infer_publish(system, subscription->topic, stamp);
    if (!id) {
        id = system_unseen_send(system, SEND_TOPIC, subscription);
        if (stamp)
            system_stamp(system, id, stamp);
    }
    const Send *send = ledger_send(&system->ledger, id);
    if (subscription && subscription_is_local(subscription, send))
        return;
    if (subscription && send->place > 0)
        pass_on_to(system, subscription, send);
    const Inferred inferred = send->is_stamp_inferred ? INFERRED_FROM | INFERRED_SENT : 0;
    callbacks_expect(system, (Take){.send = id, .endpoint = subscription, .inferred = inferred});
}

void topics_take(System *system, const RosEvent *event)
{
    if (event->values[ROS_FLAG])
        take(system,
             system_endpoint(system, ROLE_SUBSCRIPTION, ADDRESS_RMW, event->values[ROS_RMW]),
             event->values[ROS_NUMBER]);
}

void topics_dispatch(System *system, const RosEvent *event)
{
    const Take *taken = &system->thread->take;
    const uint64_t stamp = event->values[ROS_NUMBER];
    if (!taken->send || ledger_send(&system->ledger, taken->send)->stamp != stamp)
        take(system,
             system_endpoint(system, ROLE_SUBSCRIPTION, ADDRESS_CALLBACK,
                             event->values[ROS_SUBJECT]),
             stamp);
}

/* A subscription that falls silent may simply be gone. A message is only known to wait if the
 * subscription took another since, or its node is still in a callback. */
static void add_queued(System *system, const Endpoint *subscription)
{
    const Topic *topic = subscription->topic;
    for (guint index = subscription->passed; index < topic->publishes->len; index++) {
        const SendId id = publish_at(topic, index);
        const Send *send = ledger_send(&system->ledger, id);
        if (send->at.time > subscription->last_take && subscription->node->running == 0)
            return;
        if (subscription->depth > 0 && subscription->depth < topic->publishes->len - index)
            note_if_pushed_out(system, subscription, index);
        else if (was_bound_for(subscription, send))
            ledger_add_handling(&system->ledger, id,
                                (Handling){.to = subscription->node, .inferred = INFERRED_TO});
    }
}

void topics_finish(System *system)
{
    const GPtrArray *endpoints = names_endpoints(system->names);
    for (guint i = 0; i < endpoints->len; i++) {
        if (is_followed_closely(system, endpoints->pdata[i]))
            add_queued(system, endpoints->pdata[i]);
    }
}
