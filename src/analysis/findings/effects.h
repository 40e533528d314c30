/* Tells faults from their effects. */
#pragma once

#include "analysis/findings/symptom.h"

/* Sorts the symptoms, and gives each a `cause` if another explains it: one that was at work at its
 * onset, in the module that it waits on or upstream of its stream. No chain of causes is a ring, so
 * each ends in a symptom that has none. */
void effects_mark(const Survey *survey, Symptoms *symptoms);
