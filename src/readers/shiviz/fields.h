/* The clock and the time of a vector-clock log's event, as they are written. Any thread. */
#pragma once

#include "base/timestamp.h"

typedef void CountFound(void *data, Text host, uint64_t count);

/* Reads {"a":1, "b":2}, also with its quotes escaped. False if it is anything else. */
bool vector_clock_parse(Text text, CountFound *found, void *data);

/* Reads a count of seconds or finer units since 1970, ISO 8601, or any date with a time of day, of
 * which only the latter is kept. `tick` gets the finest step that its digits can tell. */
Timestamp event_time_parse(Text text, Nanos *tick);
