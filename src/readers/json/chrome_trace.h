/* A Chrome trace while it is read. chrome.c gathers its events in the order of the file; then
 * chrome_sweep.c and chrome_flows.c link them in the order of time. */
#pragma once

#include "base/time_sort.h"
#include "readers/json/chrome_threads.h"
#include "readers/json/json_fields.h"
#include "readers/json/oddity.h"

/* Counts from 1 in the order of the file. */
typedef uint32_t MarkId;
#define MARK_NONE ((MarkId)0)

/* The end of a slice, a point of a flow, or a slice's place in an asynchronous operation. */
typedef struct {
    Nanos time;
    uint64_t key;
    LineNumber line;
    ThreadId thread;
    Symbol name;
    SliceId slice;    /* that it lies in; before the sweep, a guess from the order of the file */
    MarkId source;    /* the point of its flow before it */
    SliceId delivers; /* what the flow led to from here */
    uint8_t type;     /* an EventType */
    bool is_bound;    /* it is part of its slice's event, by bind_id */
    bool exported;
    bool is_followed; /* it is another's source */
} Mark;

/* A slice's role is its EventType, with these bits. Until the sweep, its `to` is its ThreadId and
 * its `enclosing` a guess. */
enum {
    ROLE_TYPE = 0x1f,
    ROLE_EXPORTED = 0x20,
    ROLE_LEADS = 0x40,    /* it takes no time, and precedes the slices that start with it */
    ROLE_RECEIVES = 0x80, /* a flow has ended in it */
};

typedef struct {
    Run *run;
    Slices slices;
    Threads threads;
    JsonParser *parser;
    Symbol kinds[EVENT_TYPE_COUNT];
    GArray *marks;
    GArray *order; /* of Dated, for what has not been swept; see slice_item and mark_item */
    SliceId swept_slices;
    MarkId swept_marks;
    GHashTable *operations; /* a key to the innermost asynchronous slice that is open */
    GHashTable *flows;      /* a key to the last point of the flow that is under way */
    GHashTable *early_ends; /* a key to a flow's end that had no start */
    GArray *arrivals;       /* of MarkId: flows' ends whose slices are known */
    Oddity stray_ends, stray_flow_ends, restarted_flows, early_arrivals;
} ChromeTrace;

static inline uint32_t slice_item(SliceId id)
{
    return id << 1;
}

static inline uint32_t mark_item(MarkId id)
{
    return id << 1 | 1;
}

static inline Mark *mark_at(const ChromeTrace *trace, MarkId id)
{
    return &g_array_index(trace->marks, Mark, id - 1);
}

static inline EventType slice_type(const Slice *slice)
{
    return (EventType)(slice->role & ROLE_TYPE);
}

/* Makes deliveries of all that has been gathered. Unless `final`, more may follow. */
void chrome_sweep(ChromeTrace *trace, bool final);

/* Joins a flow's point to the one before it. Points come in the order of time. */
void chrome_flows_follow(ChromeTrace *trace, MarkId id);

/* Joins the starts that have no end to the ends that came too early, by another clock. */
void chrome_flows_match_early_ends(ChromeTrace *trace);

/* Settles the flows that have no end, or whose end waits for a slice. */
void chrome_flows_finish(ChromeTrace *trace);

/* Makes a message of each of the arrivals. */
void chrome_flows_arrive(ChromeTrace *trace);
