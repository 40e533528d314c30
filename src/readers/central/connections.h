/* Modules that connect, leave and crash, and the messages that are lost with them. */
#pragma once

#include "readers/central/event.h"

typedef struct {
    Party *closing; /* the module that the "Clearing handler" lines are about */
    Moment closed_at;
} Connections;

/* Takes the lines from CENTRAL_CAPACITY to CENTRAL_CLOSE, and CENTRAL_CLEAR. */
void connections_apply(Connections *connections, Server *server, const Event *event);

/* Call before any other line: what a closed module still holds by then is lost too. */
void connections_settle(Connections *connections, Server *server);
