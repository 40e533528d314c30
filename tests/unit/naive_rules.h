/* What docs/rules.md says that a rule means, worked out by trying every pair of events. */
#pragma once

#include "analysis/rules/tally.h"
#include "base/bitset.h"

typedef struct {
    uint32_t counts[RULING_COUNT];
    Bitset deliveries[RULING_COUNT];
} NaiveTally;

/* For a finished run from one log. */
NaiveTally naive_judge(const Run *run, const Rule *rule);
void naive_tally_clear(NaiveTally *tally);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NaiveTally, naive_tally_clear)
