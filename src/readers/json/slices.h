/* The slices of a trace. A trace lists them in any order, so they wait here until their links are
 * known, and then become deliveries, each after its parent. */
#pragma once

#include "readers/oddity.h"
#include "readers/source_clock.h"

/* Counts from 1 in the order of the file. */
typedef uint32_t SliceId;
#define SLICE_NONE ((SliceId)0)

typedef enum {
    SLICE_EXPECTS_REPLY = 1 << 0,
    SLICE_IN_BACKGROUND = 1 << 1,
    SLICE_UNSTARTED = 1 << 2,  /* a message that no handler took */
    SLICE_VISITED = 1 << 3,    /* it is a delivery, is about to be, or lies after the time range */
    SLICE_INCOMPLETE = 1 << 4, /* see Route */
    SLICE_LINKED = 1 << 5,     /* its module and the slice around it are known */
} SliceFlag;

typedef struct {
    Nanos sent, start;
    Nanos end; /* NANOS_UNKNOWN while it is open */
    LineNumber sent_line, line, end_line;
    uint32_t data_column, data_length;
    Symbol kind, name, from, to;
    SliceId parent, enclosing;
    DeliveryId delivery;
    uint8_t outcome, inferred, flags; /* an Outcome, Inferred and SliceFlag */
    uint8_t role;                     /* for the reader's own use */
} Slice;

typedef struct {
    Run *run;
    const LoadOptions *options;
    SourceClock clock;
    SourceId first_source;
    Stretch witnessed;
    Interval plausible; /* set by the reader, if it can tell more than the order of the file does */
    Interval stretch;   /* times outside it are kept, but do not widen the run */
    Oddity strays;
    GArray *all;       /* of Slice */
    GArray *ancestors; /* of SliceId; scratch */
} Slices;

Slices slices_new(Run *run, SourceId source, const LoadOptions *options);

/* Frees them, and finishes the clock. */
bool slices_finish(Slices *slices, GError **error);

/* The address holds until the next slice is added. */
static inline Slice *slice_at(const Slices *slices, SliceId id)
{
    return &g_array_index(slices->all, Slice, id - 1);
}

static inline SliceId slices_count(const Slices *slices)
{
    return slices->all->len;
}

/* Adds a copy that was sent when it started, and that begins and ends on its one line. */
SliceId slices_add(Slices *slices, const Slice *slice);

/* Settles which times are wild, and starts the run's clock at the first sound one of these, which
 * are sorted. */
void slices_start_clock(Slices *slices, const GArray *dated);

/* Makes it a delivery, unless it is one. A parent that is also its descendant is left unknown. */
void slices_deliver(Slices *slices, SliceId id);

/* Gives the delivery its enclosing one, once both have been made. */
void slices_nest(const Slices *slices, SliceId id);

/* Ends an open slice, which may be a delivery already. */
void slices_end(Slices *slices, SliceId id, Nanos end, LineNumber line);

/* One number for several ids of any length. */
static inline uint64_t key_with(uint64_t key, Text part)
{
    return (key ^ key >> 29) * UINT64_C(0xbf58476d1ce4e5b9) + text_hash(part);
}

/* A table from such keys to numbers other than 0, which stands for none. */
GHashTable *id_table_new(void);
uint32_t id_table_get(GHashTable *table, uint64_t key);

/* Returns the number that the key had before. */
uint32_t id_table_set(GHashTable *table, uint64_t key, uint32_t number);
