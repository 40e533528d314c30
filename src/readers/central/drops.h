/* Messages that the server removes from a full queue. */
#pragma once

#include "readers/central/event.h"

/* A drop whose victim or time only the next line tells. */
typedef struct {
    bool waiting;
    Topic *topic;   /* NULL if the line named none */
    Flight *victim; /* NULL without an id */
    Moment moment;
} Drop;

void drop_note(Drop *pending, Server *server, const Event *event);

/* Call before each line. `queue` is the channel that it adds to, if it does. */
void drop_settle(Drop *pending, Server *server, Channel *queue, Moment next);
