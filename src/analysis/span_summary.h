/* Spans, and summaries of several that still show where in their time things happened. */
#pragma once

#include "analysis/spans.h"

enum { PROFILE_CELLS = 32, PROFILE_FULL = 15, LONGEST_FULL = UINT8_MAX };

/* One item, or a summary of several. */
typedef struct {
    Nanos start, end;
    union {
        float filled;     /* how much of the time between them is covered */
        float shallowest; /* in a summary of depths: what level 1 of its profile stands for */
    };
    uint32_t value; /* a Status, a queue's depth or a ModuleChange; summaries keep the worst */
    uint32_t item;  /* in a summary, the one that gave the value */
    uint16_t count; /* stops at its greatest value; 0 stands for nothing */

    /* Of a summary of several that have ended */
    uint8_t longest; /* the longest item's share of the time, rounded up, of LONGEST_FULL */
    bool mixed;      /* whether their values differ */
    uint8_t profile[PROFILE_CELLS / 2]; /* for each equal cell of the time, 0 to PROFILE_FULL */
} Span;

/* What a summary's value and profile stand for. */
typedef enum {
    SUMMARY_OF_HANDLERS, /* the worst fault, or the status that fills most; how full each cell is */
    SUMMARY_OF_MARKS,    /* the greatest value; which cells have any */
    SUMMARY_OF_DEPTHS,   /* the greatest value; the greatest in each cell */
} SummaryKind;

#define SPAN_NONE ((Span){.start = NANOS_FOREVER, .end = NANOS_UNKNOWN})

Span span_summarise(SummaryKind kind, const Span *spans, guint count);

/* Lays a summary of several over bins that are no narrower than its cells: it begins at `offset`
 * within the first, and covers `width` of them. Each gets 0 if nothing happened in it, or else a
 * depth, how full it is, or 1 for marks. Returns the number of bins. */
guint span_spread(const Span *span, SummaryKind kind, float offset, float width,
                  float bins[PROFILE_CELLS + 1]);
