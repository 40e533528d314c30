/* A plan's state and problems as text, for people at a terminal. */
#pragma once

#include "analysis/plan/diagnosis.h"

#include <stdio.h>

typedef enum { DETAIL_CAUSE_ONLY, DETAIL_USUAL, DETAIL_FULL } Detail;

/* Its facts, a line for each timeline, and the titles of its problems. */
void plan_text_summary(FILE *file, Diagnosis *diagnosis);

/* Its facts, the tokens if they are few or all is asked for, and the problems explained. */
void plan_text_report(FILE *file, Diagnosis *diagnosis, Detail detail);

void plan_text_problem(FILE *file, Diagnosis *diagnosis, guint index, Detail detail);

/* `chosen` may be NULL for all. */
void plan_text_tokens(FILE *file, const Playhead *playhead, const Bitset *chosen);
