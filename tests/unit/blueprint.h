/* A random but healthy system of modules, and a fault to plant in it. Times are microseconds. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    FAULT_NONE,
    FAULT_OVERLOAD,
    FAULT_HANDLING_GROWS,
    FAULT_ARRIVALS_GROW,
    FAULT_STALL,
    FAULT_BURST,
    FAULT_ORDER_SWAP,
    FAULT_ORDER_OMISSION,
    FAULT_ORDER_EXTRA,
    FAULT_ORDER_CHANGE,
    FAULT_SHAPE_ONCE,
    FAULT_SHAPE_CHANGE,
    FAULT_SKIP,
    FAULT_STOP,
    FAULT_RATE,
    FAULT_SLOW_ONCE,
    FAULT_SLOW_FOR_GOOD,
    FAULT_UNANSWERED,
    FAULT_HANG,
    FAULT_DEADLOCK,
    FAULT_DROPS,
    FAULT_CRASH,
    FAULT_COUNT,
} Fault;

typedef enum { SPREAD_UNIFORM, SPREAD_LOG_NORMAL, SPREAD_TWO_WAYS, SPREAD_COUNT } Spread;

typedef enum { PACE_CAUSED, PACE_TIMER, PACE_SLEEP, PACE_RANDOM, PACE_STEP } Pacing;

enum { MODULE_LIMIT = 32, TOPIC_LIMIT = 64, RECEIVER_LIMIT = 2, NOBODY = -1 };

typedef struct {
    int from, receivers[RECEIVER_LIMIT], receiver_count;
    double work[RECEIVER_LIMIT];
    Spread spread;
    bool is_query;

    Pacing pacing;
    double period, jitter; /* the mean, also for a topic that is caused */
    int batch;
    int trigger;   /* for PACE_CAUSED: the topic whose handler in `from` sends it */
    double chance; /* of its doing so */
    int every;     /* or on which calls */
} Topic;

typedef struct {
    GRand *random;
    double duration;
    int module_count, topic_count;
    Topic topics[TOPIC_LIMIT];
    double loads[MODULE_LIMIT];
    int first_step, step_count; /* topics that one module sends in turn */
    double step_gap;
    bool ends_abruptly;

    /* The fault befalls one topic, at its first receiver. */
    Fault fault;
    int victim, back_query;
    double fault_time, fault_size;
} Blueprint;

/* Borrows `random`. */
Blueprint blueprint_invent(GRand *random, Fault fault);
