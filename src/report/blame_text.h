/* Blame in English. */
#pragma once

#include "analysis/blame/blame.h"

/* "OR", "OR and ACC", "a, b and c" */
void append_components(GString *out, const Blame *blame, ComponentSet set);

/* "necessary and sufficient", "necessary, not sufficient", "no cause" */
const char *culprit_verdict(const Culprit *culprit);

/* Why the answer is what it is, in sentences that end with the witness. */
void judgement_explain(GString *out, const Blame *blame, const Inquiry *inquiry,
                       const Culprit *culprit, Question question);

/* "The system contract is violated. Every interleaving ..." */
void inquiry_describe(GString *out, const Inquiry *inquiry);

/* The whole report, safe for a terminal. */
void blame_describe(GString *out, const Blame *blame);
