/* What good runs were seen to do, by the names of messages and modules. */
#pragma once

#include "model/run.h"

/* Some durations. */
typedef struct {
    uint32_t count;
    Nanos least, most;
    double sum;
} Spread;

enum { ARRIVALS_KEPT = 48 };

typedef enum {
    HABIT_RHYTHM,   /* of a message (first) from a sender (second): the gaps */
    HABIT_CHAIN,    /* from a message to one that it causes: the delays */
    HABIT_HANDLING, /* of a message by a receiver: the handlers' durations */
    HABIT_ARRIVALS, /* at a receiver: the gaps between messages of different senders */
    HABIT_KIND_COUNT,
} HabitKind;

typedef struct {
    Symbol first, second;
    uint32_t count;
    Spread durations;
    Spread waits;   /* HABIT_HANDLING */
    bool is_caused; /* HABIT_RHYTHM: a handler sent it */
    bool is_direct; /* HABIT_CHAIN: not only from a tree's root */

    /* HABIT_ARRIVALS */
    Symbol names[ARRIVALS_KEPT];
    bool has_several_senders;
    bool has_several_sources; /* the modules that began their causal chains */
    Symbol last_source;
    Nanos longest_handler;

    Symbol last_sender; /* HABIT_CHAIN and HABIT_ARRIVALS */
    Nanos last_time;
    uint32_t last_run;
} Habit;

typedef struct {
    Symbols *names;
    Symbols *tables[HABIT_KIND_COUNT]; /* each value is a Habit, in order of first sight */
    uint32_t runs;
    Nanos tick; /* of the coarsest clock */
    bool outcomes[OUTCOME_COUNT];
} Habits;

Habits *habits_new(void);
void habits_free(Habits *habits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Habits, habits_free)

void habits_observe(Habits *habits, const Run *run);

/* Makes a blank one if there is none. */
Habit *habits_get(const Habits *habits, HabitKind kind, Symbol first, Symbol second);
