/* One rule, tried on the events that its selectors pick. */
#pragma once

#include "analysis/rules/events.h"
#include "analysis/rules/links.h"
#include "analysis/rules/tally.h"

/* How much of the run is known. Times are as logged, and NANOS_UNKNOWN in a log without them. */
typedef struct {
    Nanos position; /* of the end */
    Nanos start;    /* NANOS_UNKNOWN unless a range cuts the beginning off */
    Nanos end;
    Nanos now;     /* by the wall clock, while following */
    Nanos tick;    /* of the coarsest clock */
    bool is_whole; /* nothing is cut off, and nothing more will come */
} Coverage;

/* A part of the run in which a rule applies. */
typedef struct {
    const Event *opener, *closer; /* NULL at the ends of the run */
} Stretch;

/* What the trials of one round share. Start with a zeroed one. */
typedef struct {
    Links links[2];
    GArray *under_way; /* of DeliveryId, at the end of the coverage; NULL until it is needed */
} Worksheet;

void worksheet_clear(Worksheet *worksheet);

typedef struct {
    const Run *run;
    const Rule *rule;
    Coverage coverage;
    const Events *events[SELECTOR_LIMIT];
    const Events *openers, *closers;
    const Query *queries[2];  /* of the first selector, and of the condition of CLAIM_HAS */
    const Bitset *satisfying; /* that condition's matches, if they were found beforehand */
    Worksheet *worksheet;
    GArray *stretches; /* of Stretch */
    Tally *tally;
} Trial;

/* Fills the tally. The stretches are the trial's own. */
void trial_run(Trial *trial);

/* For the judges */

/* Two logged times may each be nearly a tick early, so a span is only too long or too short if it
 * is so by a whole tick. */
static inline bool trial_exceeds(const Trial *trial, Nanos from, Nanos to, Nanos limit)
{
    return from != NANOS_UNKNOWN && to != NANOS_UNKNOWN &&
           to - from - trial->coverage.tick >= limit;
}

static inline bool trial_falls_short(const Trial *trial, Nanos from, Nanos to, Nanos limit)
{
    return from != NANOS_UNKNOWN && to != NANOS_UNKNOWN &&
           to - from + trial->coverage.tick <= limit;
}

/* The ruling on something that was due within `limit` of `from`, and has not come. */
Ruling trial_deadline(const Trial *trial, Nanos from, Nanos limit);

static inline bool trial_is_cut(const Trial *trial)
{
    return trial->coverage.start != NANOS_UNKNOWN;
}

static inline const char *trial_caption(const Trial *trial, guint selector)
{
    return rule_selector(trial->rule, selector)->caption;
}

static inline Stretch trial_stretch(const Trial *trial, guint index)
{
    return g_array_index(trial->stretches, Stretch, index);
}

/* Indexes of events. */
typedef struct {
    uint32_t first, end;
} Slice;

Slice stretch_slice(Stretch stretch, const Events *events);

/* Counts an occasion unless its time is ignored, and returns whether it is the first of its kind,
 * which wants explaining. */
bool trial_rule(const Trial *trial, Ruling ruling, const Event *event);

/* The reason goes on from "NAME at line N ". `other` (may be NULL) is framed with the event. */
void trial_explain(const Trial *trial, Ruling ruling, const Event *event, const Event *other,
                   const char *format, ...) G_GNUC_PRINTF(5, 6);

typedef void Judge(const Trial *trial);

/* judge_pairs.c, judge_counts.c and judge_cycle.c */
Judge judge_followed, judge_not_followed, judge_preceded, judge_leads_to, judge_caused;
Judge judge_has, judge_total, judge_per_cycle, judge_per_window;
Judge judge_cycle;
