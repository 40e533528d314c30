/* The events of a run's hosts with their vector clocks. Each becomes a delivery as soon as all that
 * it has heard of has, in whatever order and from whichever file they come. */
#pragma once

#include "readers/source_clock.h"

typedef struct History History;

/* Counts from 1. The same name in another execution is another host. */
typedef uint32_t HostId;

typedef struct {
    HostId host;
    uint64_t count;
} ClockEntry;

typedef struct {
    HostId host;
    Symbol name;
    SourceId source;
    Moment moment; /* only its line counts in a log without times */
    PayloadSpan data;
    LineNumber last_data_line;
    bool is_wanted;
} HostEvent;

/* Logs that are read side by side share one history, which ends with the last of them. */
History *history_join(Run *run);
void history_leave(History *history);

HostId history_host(History *history, Text name, guint execution);
bool history_has_event(const History *history, HostId host, uint64_t count);

/* `clock` holds ClockEntry for the other hosts, and `count` is the event's own, which is new. */
void history_add(History *history, const HostEvent *event, uint64_t count, const GArray *clock);
