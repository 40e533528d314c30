#include "readers/central/parents.h"

#include "readers/central/endings.h"

static DeliveryId with_id(const Server *server, int32_t id, const Party *sender, bool is_task)
{
    const IdUse *use = server_id_use(server, id);
    if (use && (is_task || use->receiver == sender))
        return use->delivery;
    /* A handler may go on after its reply has freed the id for another message. */
    return sender->last_started_id == id ? sender->last_started : DELIVERY_NONE;
}

/* A module runs its handlers in turn, except that a query to itself runs inside the asker. */
static Flight *running_handler(const Party *module)
{
    if (!module->handling.head)
        return NULL;
    Flight *newest = module->handling.tail->data;
    return newest->is_query && newest->sender == module ? newest : module->handling.head->data;
}

/* How often a module sends this message while no handler runs, which means from a timer. */
typedef enum { TIMER_SELDOM, TIMER_OFTEN, TIMER_MOSTLY } TimerHabit;

static TimerHabit note_send(Channel *channel, bool handler_runs)
{
    if (handler_runs)
        channel->busy_sends++;
    else
        channel->idle_sends++;
    if (channel->idle_sends / 2 > channel->busy_sends)
        return TIMER_MOSTLY;
    return channel->idle_sends > channel->busy_sends / 8 ? TIMER_OFTEN : TIMER_SELDOM;
}

Parent parents_find(Server *server, const Event *event, Party *sender, Topic *topic, bool is_task)
{
    const CentralLine *line = event->line;
    if (line->parent == CENTRAL_ID_NONE)
        return (Parent){DELIVERY_NONE, false};
    if (line->parent != CENTRAL_ID_ABSENT && line->id != CENTRAL_ID_ABSENT)
        return (Parent){with_id(server, line->parent, sender, is_task), false};

    Flight *handler = running_handler(sender);
    const TimerHabit habit = line->parent == CENTRAL_ID_ABSENT
                                 ? note_send(server_channel(server, sender, topic), handler != NULL)
                                 : TIMER_SELDOM;
    if (!handler || habit == TIMER_MOSTLY)
        return (Parent){DELIVERY_NONE, handler != NULL};
    const DeliveryId parent = handler->delivery;
    if (sender->handling.length == 1 && habit == TIMER_SELDOM)
        endings_flight_is_alive(server, handler, event->moment.line);
    return (Parent){parent, true};
}
