/* Why a limit is broken, in sentences that each point to the tokens and constraints they tell of.
 */
#pragma once

#include "analysis/plan/diagnosis.h"
#include "analysis/plan/plan_words.h"

typedef enum {
    STEP_BREACH, /* what is broken, and by how much */
    STEP_LINK,   /* one limit, or a run of them, on the way back to a fact */
    STEP_PAST,   /* what forced that fact */
    STEP_BRANCH, /* something else that holds the chain back too */
    STEP_CAUSE,  /* what used up the slack, and what would have had to differ */
} StepRole;

typedef struct {
    StepRole role;
    const char *text;
    Nanos adds; /* those of an explanation add up to its violation's excess */
    GArray *tokens, *constraints, *lines;
} Step;

const char *step_role_name(StepRole role);

/* Arrays of Step, which the caller frees. The texts belong to `words`. */
GArray *explain_violation(const Words *words, const Diagnosis *diagnosis, guint index);
GArray *explain_problem(const Words *words, const Diagnosis *diagnosis, guint index);

/* Why the token's next point cannot be earlier; empty once it has ended. */
GArray *explain_token(const Words *words, const Diagnosis *diagnosis, TokenId token);

/* "downlink will start 35 s too late" */
const char *violation_title(const Words *words, const Violation *violation);

/* A title, and a sentence to go under it. */
const char *problem_title(const Words *words, const Diagnosis *diagnosis, guint index);
const char *problem_note(const Words *words, Diagnosis *diagnosis, guint index);
