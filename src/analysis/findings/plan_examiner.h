/* Gives a plan's problems as findings. */
#pragma once

#include "analysis/findings/checker.h"

extern const ExaminerKind plan_examiner_kind;

/* Borrows the run, which need not have a plan. */
void *plan_examiner_new(const Run *run);
