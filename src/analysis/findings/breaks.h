/* Holds a module's messages against a learned cycle, and tells real breaks of it from timers that
 * merely race or drift past each other. */
#pragma once

#include "analysis/findings/cycle.h"

/* This many cycles in a row are a change, not a break. */
enum { CHANGE_CYCLES = 4 };

/* Cycles in a row that are not the usual one. Indexes are into the reading's messages. */
typedef struct {
    uint32_t start, end;
    uint32_t first_wrong;
    uint32_t cycles;
} Break;

typedef struct {
    const Survey *survey;
    const Cycle *cycle;
    GArray *messages; /* of DeliveryId: those of the members, from the cycle's example on */
    GArray *streams;  /* of uint32_t: the index of each one's stream */
    GArray *breaks;   /* of Break */
    uint32_t usual_cycles;

    /* By step: the time from its origin to that of the same step a cycle later, and the most that
     * it strays, in usual cycles. */
    double periods[CYCLE_LIMIT], wobbles[CYCLE_LIMIT];
    Interval gaps[CYCLE_LIMIT]; /* by step: the least and most time since the step before */
} Reading;

/* `inbox_streams` has the index of the stream of each message in the module's inbox. `members` has
 * room for a flag for each stream; all are false before and after. */
Reading reading_new(const Survey *survey, const Cycle *cycle, const uint32_t *inbox_streams,
                    bool *members);
void reading_clear(Reading *reading);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, reading_clear)

static inline DeliveryId reading_message(const Reading *reading, uint32_t index)
{
    return g_array_index(reading->messages, DeliveryId, index);
}

/* The end of the cycle that begins at `start`, and its first message that is out of place: the
 * next anchor if it is cut short, and UINT32_MAX if it is the usual one as far as it goes. */
uint32_t reading_next_cycle(const Reading *reading, uint32_t start, uint32_t *first_wrong);

typedef enum { BREAK_NOISE, BREAK_MISSING, BREAK_EXTRA, BREAK_MOVED } BreakKind;

/* Also gives the stream that is to blame, unless it is noise. */
BreakKind reading_judge(const Reading *reading, const Break *broken, const Stream **culprit);
