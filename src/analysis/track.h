/* A sequence of spans with a pyramid of summaries over it, so that drawing costs as much as there
 * are pixels, not spans. It is fast when spans are added roughly in order, and right in any order.
 */
#pragma once

#include "analysis/span_summary.h"

typedef enum {
    TRACK_HANDLING, /* deliveries being handled */
    TRACK_BLOCKED,  /* queries, for as long as they held up the handler that sent them */
    TRACK_AWAITING, /* queries, until their reply */
    TRACK_SENDS,    /* the instants at which deliveries were sent */
    TRACK_FAULTS,   /* the instants at which deliveries went wrong */
    TRACK_HITS,     /* deliveries being handled, or the instants at which they were given up */
    TRACK_FLAGS,    /* likewise */
    TRACK_QUEUE,    /* steps in a queue's depth; see queue_step */
    TRACK_MODULE,   /* indexes into the run's module events */
} TrackKind;

static inline SummaryKind track_summary_kind(TrackKind kind)
{
    if (kind == TRACK_HANDLING)
        return SUMMARY_OF_HANDLERS;
    return kind == TRACK_QUEUE ? SUMMARY_OF_DEPTHS : SUMMARY_OF_MARKS;
}

static inline uint32_t queue_step(DeliveryId id, bool arrives)
{
    return id << 1 | arrives;
}

typedef struct Track Track;

/* A NULL track is an empty one; appending creates it. */
void track_append(Track **track, TrackKind kind, uint32_t item);
void track_free(Track *track);

/* Brings the summaries up to date with appended items, and with open ones that have since ended. */
void track_refresh(Track *track, const Run *run);

typedef void SpanVisitor(const Span *span, void *data);

/* When several items may come as one summary. All zeros means never. */
typedef struct {
    Nanos any;      /* if they take no longer than this together, */
    Nanos profiled; /* or than this, provided that the profile tells all about their values */
    Nanos item;     /* and that each is shorter than this */
} Grain;

/* Visits what touches `window`. */
void track_visit(const Track *track, const Run *run, Interval window, Grain grain,
                 SpanVisitor *visit, void *data);

typedef enum { DIRECTION_BACK = -1, DIRECTION_FORWARD = 1 } Direction;

/* Finds the item next to (`start`, `item`) when ordered by start, then by item. `found` is only
 * replaced by a nearer one, so several tracks can be searched in turn; begin with a count of 0. */
void track_find(const Track *track, const Run *run, Nanos start, uint32_t item, Direction direction,
                Span *found);

/* For a queue: who is `place`th in it at a position, counting from 1. */
DeliveryId track_queue_member(const Track *track, const Run *run, Nanos position, uint32_t place);
