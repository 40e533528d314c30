/* What the analyses need to know of a run besides its deliveries' fields, as the words in which it
 * is exported and read back. */
#pragma once

#include "model/run.h"

/* Replaces `words` by those of `request`, `background` and `incomplete` that hold. */
void route_traits_write(const Route *route, GString *words);

/* Sets the traits that the text names. It may be bare words, or a JSON array of them. */
void route_traits_read(Route *route, Text words);

const char *module_change_name(ModuleChange change);
bool module_change_named(Text name, ModuleChange *change);

/* Appends a word such as "crashed@12.5@vision". The time is left out if the run has none. */
void module_event_write(const Run *run, const ModuleEvent *event, GString *words);

/* Reads such a word into the event's change and module, and the time. */
bool module_event_read(Run *run, Text word, ModuleEvent *event, Timestamp *time);

/* The times at which the log starts and ends, where no delivery tells them; else NANOS_UNKNOWN. */
Interval run_unmarked_ends(const Run *run);

/* For each module event, the listed delivery before which it is exported: the first that is sent
 * after it, or DELIVERY_NONE. The caller frees the array. */
DeliveryId *module_events_successors(const Run *run);

/* Those outside the times that were asked for are not exported. */
static inline bool module_event_is_listed(const Run *run, const ModuleEvent *event)
{
    return event->position >= run->asked.start && event->position <= run->asked.end;
}
