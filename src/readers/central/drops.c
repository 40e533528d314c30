#include "readers/central/drops.h"

static Flight *oldest_waiting_anywhere(const Topic *topic)
{
    Flight *oldest = NULL;
    for (guint i = 0; i < topic->channels->len && i < SEARCH_LIMIT; i++) {
        Flight *flight = g_queue_peek_head(&((Channel *)topic->channels->pdata[i])->waiting);
        if (flight && (!oldest || flight->delivery < oldest->delivery))
            oldest = flight;
    }
    return oldest;
}

void drop_settle(Drop *pending, Server *server, Channel *queue, Moment next)
{
    const Drop drop = *pending;
    if (!drop.waiting)
        return;
    pending->waiting = false;
    Flight *victim = drop.victim;
    if (!victim && queue) {
        Channel *channel = drop.topic ? server_channel(server, queue->party, drop.topic) : queue;
        victim = g_queue_peek_head(&channel->waiting);
    } else if (!victim && drop.topic) {
        victim = oldest_waiting_anywhere(drop.topic);
    }
    if (!victim)
        return;
    Inferred inferred = drop.victim ? INFERRED_NOTHING : INFERRED_OUTCOME | INFERRED_ENDED;
    Moment moment = drop.moment;
    if (!moment.timed && next.timed) {
        moment = (Moment){next.position, moment.line, true};
        inferred |= INFERRED_ENDED;
    }
    server_end(server, victim, OUTCOME_DROPPED, moment, inferred);
}

void drop_note(Drop *pending, Server *server, const Event *event)
{
    const CentralLine *line = event->line;
    Flight *victim = server_flight_of(server, line);
    if (line->id != CENTRAL_ID_ABSENT && !victim)
        return;
    *pending = (Drop){
        .waiting = true,
        .topic = line->name.length > 0 ? server_topic_of(server, line) : NULL,
        .victim = victim,
        .moment = event->moment,
    };
    if (victim)
        event_witness(server, victim, event);
    if (victim && event->moment.timed)
        drop_settle(pending, server, NULL, event->moment);
}
