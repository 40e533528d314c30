/* Without ids, "Done name:" does not say which receiver finished. Such an ending waits until the
 * lines around it show whose it was; where they never do, usual handling times decide. */
#pragma once

#include "readers/central/server.h"

/* Returns whether the ending is in doubt. The next line must then be given to
 * endings_followed_by, since it is the best evidence. */
bool endings_add(Server *server, Topic *topic, Ending ending);

/* `taker` is the module that took a message from its queue on the next line, or NULL. */
void endings_followed_by(Server *server, Topic *topic, Party *taker);

/* A message was handed to the module, so it had room. `last_unread` is the last line that could not
 * be read, and that may have held an ending. */
void endings_module_has_room(Server *server, Party *module, Moment now, LineNumber last_unread);

/* A message was queued for the module, so it was full. */
void endings_module_is_full(Server *server, Party *module, LineNumber line);

/* The flight's handler sent a message. */
void endings_flight_is_alive(Server *server, Flight *flight, LineNumber line);

/* The flight is known to be over. Returns false if no ending fits it. */
bool endings_claim(Server *server, Flight *flight);

/* Gives out those of the topic's endings that are no longer in doubt, or with `all` every one. */
void endings_settle(Server *server, Topic *topic, bool all);
