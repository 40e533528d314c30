/* The steps of a PDDL plan or run, and their order. */
#pragma once

#include "model/run.h"
#include "readers/plan/pddl_line.h"

typedef struct {
    PddlLineType type;
    Nanos time, duration;
    Symbol action;
    uint32_t counter;
    LineNumber line;
    Nanos sorted_at; /* its time, unless that is wild */
} Step;

/* Sorts the steps from `first` on by time: planners need not list them so, but repeated actions are
 * numbered that way. In a file that is otherwise in order, one with a wild time keeps its place
 * and gets a warning; if it has happened, it takes the time of the step before it. */
void pddl_steps_sort(Run *run, GArray *steps, guint first, bool have_happened);
