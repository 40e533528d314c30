/* A line of a `central` log, with its place on the clock. */
#pragma once

#include "readers/central/server.h"

typedef struct {
    const CentralLine *line;
    Moment moment;
    bool wild;      /* its time is not to be believed */
    Nanos believed; /* its position, or if that is wild, the one before */
} Event;

/* Stretches the run over an event of a delivery that it keeps. */
static inline DeliveryId event_witness(const Server *server, const Flight *flight,
                                       const Event *event)
{
    if (flight->delivery != DELIVERY_NONE && !event->wild)
        run_extend(server->run, event->moment.position);
    return flight->delivery;
}

static inline Moment moment_unlogged(Moment moment)
{
    return (Moment){moment.position, LINE_NONE, false};
}
