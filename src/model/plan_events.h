/* Checks what a log says has happened against the plan so far, and records it. A mistake becomes a
 * warning of the run. */
#pragma once

#include "model/plan.h"

typedef enum { VERB_START, VERB_END, VERB_FAIL, VERB_TICK } Verb;

typedef struct {
    Verb verb;
    Nanos time;
    Symbol token, reason;
    LineNumber line;
} LoggedEvent;

/* One that only makes sense after another of the same time waits for that. */
void plan_events_log(Run *run, LoggedEvent event);

/* For a log of events alone, which may be read before the plan that it belongs to. */
void plan_events_hold(Run *run, LoggedEvent event);

/* Records the events that wait. Unless `finally`, it leaves those that further lines may mend. */
void plan_events_settle(Run *run, bool finally);

/* Records the event at once. */
void plan_events_apply(Run *run, LoggedEvent event);

/* For formats in which only all the logs together tell which token an event belongs to. Their
 * readers collect what they read in one state, which plan_events_settle turns into the plan. */
typedef struct {
    void *(*state_new)(Run *run);
    void (*settle)(void *state, bool finally);
    GDestroyNotify state_free;
} Pairing;

/* Made at the first call, and owned by the plan. */
void *plan_pairing_state(Run *run, const Pairing *pairing);
void plan_pairings_free(GHashTable *pairings);
