/* One module's part of the timeline: its tracks and its totals. */
#pragma once

#include "analysis/track.h"

/* More handlers at once than this share the last lane. */
enum { LANE_LIMIT = 24 };

typedef struct {
    Track *handling, *blocked;
    DeliveryId last;
} Lane;

typedef struct Row Row;

struct Row {
    Symbol module;       /* SYMBOL_NONE holds the deliveries that have no receiver */
    guint index;         /* in the timeline's order */
    bool shown;          /* whether it has traffic, or crashed */
    guint plan_timeline; /* from 1, for a row that shows one of a plan's instead of a module */
    Row *first_child, *last_child, *next_sibling, *parent; /* a child first heard from its parent */

    Lane lanes[LANE_LIMIT];
    guint lane_count;
    Track *queue, *sends, *awaiting, *faults, *events;

    uint32_t received, sent, fault_count, crash_count;
    uint32_t faults_by_outcome[OUTCOME_COUNT];
    uint32_t depth, deepest_queue;
    Nanos longest_wait; /* also counts messages that were never taken */
    DeliveryId longest_waiter;
    double total_wait, open_wait;

    /* Busy time is the union of the handlers. Those behind an open one must wait to be counted. */
    Nanos busy, busy_until;
    GArray *uncounted;
};

Row *row_new(Symbol module);
void row_free(Row *row);

/* Returns the lane: the first that is free, from `least_lane` on. */
guint row_begin_handling(Row *row, const Run *run, DeliveryId id, guint least_lane);
void row_enter_queue(Row *row, const Run *run, DeliveryId id);
void row_leave_queue(Row *row, const Run *run, DeliveryId id);

/* For a message that is still queued; call after zeroing `open_wait`. */
void row_count_open_wait(Row *row, const Run *run, DeliveryId id);

/* Adds the handlers that have ended since they began to the time that it was busy. */
void row_count_ended(Row *row, const Run *run);
void row_refresh_tracks(Row *row, const Run *run);

/* The share of the run in which it handled something, or a negative number without times. */
double row_load(const Row *row, const Run *run);

/* Whether its longest wait rests on an inferred time. */
bool row_wait_is_inferred(const Row *row, const Run *run);

/* The module's name, or what stands for it. */
Text row_title(const Row *row, const Run *run);
