/* Gathers a diagnosis's violations, whose culprits are known, into its problems. */
#pragma once

#include "analysis/plan/diagnosis.h"

/* A delay is not blamed for one that is this many times as large. */
enum { LEAST_SHARE = 4 };

void group_by_cause(Diagnosis *diagnosis);
