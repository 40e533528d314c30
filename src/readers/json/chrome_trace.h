/* A Chrome trace while it is read. chrome.c gathers its events in the order of the file; then
 * chrome_sweep.c and chrome_flows.c link them in the order of time. */
#pragma once

#include "base/time_sort.h"
#include "readers/json/chrome_threads.h"
#include "readers/json/json_fields.h"
#include "readers/oddity.h"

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

/* What an exported slice says of its place, by the keys of ids; 0 is none. */
typedef struct {
    SliceId slice;
    uint64_t parent, enclosing;
} StatedLinks;

typedef struct {
    Run *run;
    Slices slices;
    Threads threads;
    JsonParser *parser;
    Symbol kinds[EVENT_TYPE_COUNT];
    GArray *marks;
    GArray *order;        /* of Dated, for what has not been swept; see slice_item and mark_item */
    SliceId swept_slices; /* all up to this are deliveries */
    Nanos swept_until;    /* the time of the latest event that has been swept */
    GArray *batches;      /* see lateness.h; NULL unless the trace is live */
    bool warned_of_lateness;
    GHashTable *exported;   /* the key of an exported id to its slice */
    GArray *stated_links;   /* of StatedLinks, until the sweep */
    GArray *changes;        /* of ModuleEvent, with times as logged, until the sweep */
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

static inline bool event_is_async(EventType type)
{
    return type == EVENT_ASYNC_BEGIN || type == EVENT_ASYNC_INSTANT || type == EVENT_ASYNC_END;
}

static inline Symbol chrome_intern(const ChromeTrace *trace, Text text)
{
    return text.length > 0 ? symbols_intern(trace->run->symbols, text) : SYMBOL_NONE;
}

static inline void chrome_set_data(Slice *slice, const ChromeEvent *event, Text data)
{
    slice->data_column = data.length > 0 ? (uint32_t)(data.bytes - event->line) : 0;
    slice->data_length = json_is_empty(data) ? 0 : (uint32_t)data.length;
}

/* Makes deliveries of what has been gathered from before `horizon`. Unless `final`, more may
 * follow. */
void chrome_sweep(ChromeTrace *trace, Nanos horizon, bool final);

/* Gives begin and end events with wild times a stand-in, before the order is sorted. Returns, as
 * Dated, the times to restore once the slices are linked. A live trace is left as it is. */
GArray *chrome_wild_replace(const ChromeTrace *trace);
void chrome_wild_restore(ChromeTrace *trace, const GArray *replaced);

/* For events that runview exported. What they state overrules what nesting and flows suggest. */
void chrome_restore_delivery(ChromeTrace *trace, const ChromeEvent *event, SliceId id);
void chrome_restore_change(ChromeTrace *trace, const ChromeEvent *event, LineNumber line);
void chrome_restore_links(ChromeTrace *trace);

/* Joins a flow's point to the one before it. Points come in the order of time. */
void chrome_flows_follow(ChromeTrace *trace, MarkId id);

/* Joins the starts that have no end to the ends that came too early, by another clock. */
void chrome_flows_match_early_ends(ChromeTrace *trace);

/* Settles the flows that have no end, or whose end waits for a slice. */
void chrome_flows_finish(ChromeTrace *trace);

/* Makes a message of each of the arrivals. */
void chrome_flows_arrive(ChromeTrace *trace);
