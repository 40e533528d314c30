/* Periodic messages of one module that stop or pause together are one fault. */
#pragma once

#include "analysis/findings/symptom.h"

/* For after the effects are marked. The fastest message stands for the others, and names them. */
void together_merge(const Survey *survey, Symptoms *symptoms);
