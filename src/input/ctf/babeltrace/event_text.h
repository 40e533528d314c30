/* Writes the lines that input/ctf/listing.h describes. One thread at a time. */
#pragma once

#include "base/nanos.h"

#include <babeltrace2/babeltrace.h>

/* Remembers the layout of each class of event, so it must not outlive the events' source. */
typedef struct EventWriter EventWriter;

EventWriter *event_writer_new(void);
void event_writer_free(EventWriter *writer);

void event_writer_append(EventWriter *writer, GString *lines, Nanos time, const bt_event *event);

/* `count` is 0 if it is not known. */
void event_text_append_discarded(GString *lines, Nanos time, uint64_t count);
void event_text_append_damage(GString *lines, Nanos time, const char *sentence);
