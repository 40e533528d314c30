/* Finds the delivery whose handler sent a message, from its parent id or from what the sender was
 * handling. */
#pragma once

#include "readers/central/event.h"

typedef struct {
    DeliveryId delivery;
    bool inferred;
} Parent;

/* A task's parent is a node of the task tree, which may have ended long ago in another module. */
Parent parents_find(Server *server, const Event *event, Party *sender, Topic *topic, bool is_task);
