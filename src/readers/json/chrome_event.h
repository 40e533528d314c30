/* One event of a Chrome trace, as its line gives it. Any thread. */
#pragma once

#include "base/nanos.h"

typedef enum {
    EVENT_DAMAGED,
    EVENT_IGNORED,
    EVENT_ANCHOR, /* an exported slice that is only there for a flow to start in */
    EVENT_THREAD_NAME,
    EVENT_PROCESS_NAME,
    EVENT_MODULE_CHANGE, /* exported */
    EVENT_COMPLETE,
    EVENT_BEGIN,
    EVENT_ASYNC_BEGIN,
    EVENT_ASYNC_INSTANT,
    EVENT_INSTANT,
    EVENT_COUNTER,
    EVENT_SAMPLE, /* also objects, memory dumps and whatever else has only a time */
    EVENT_END,
    EVENT_ASYNC_END,
    EVENT_FLOW_START,
    EVENT_FLOW_STEP,
    EVENT_FLOW_END,      /* in the slice around it */
    EVENT_FLOW_END_NEXT, /* in the next slice to begin */
    EVENT_TYPE_COUNT,
} EventType;

typedef struct {
    EventType type;
    bool flow_in, flow_out; /* of a slice that has a bind_id */
    bool exported;          /* by runview, so its arguments hold the rest of a delivery */
    Nanos time, duration;   /* the duration may be NANOS_UNKNOWN */
    uint64_t thread;        /* stands for the pid and tid */
    uint64_t key;           /* stands for the id of a flow or an asynchronous operation */
    Text name;              /* for EVENT_DAMAGED, a phrase that says what is wrong */
    Text pid, tid, args;
    const char *line;
} ChromeEvent;

/* Replaces `records` by one ChromeEvent for each line. Changes the lines, and points into them. */
void chrome_scan(GString *lines, GByteArray *records);
