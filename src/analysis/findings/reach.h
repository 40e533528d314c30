/* The streams that a symptom can disturb: its own, and all that follow from them along the causal
 * chain. A module that is held up disturbs what it sends, and holds up those that query it. */
#pragma once

#include "analysis/findings/symptom.h"
#include "base/bitset.h"

typedef struct Reach Reach;

Reach *reach_new(const Survey *survey);
void reach_free(Reach *reach);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reach, reach_free)

typedef struct {
    Bitset streams;   /* by index */
    Bitset receivers; /* of those streams */
} Disturbed;

void disturbed_clear(Disturbed *disturbed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Disturbed, disturbed_clear)

Disturbed reach_of(const Reach *reach, const Symptom *symptom);
