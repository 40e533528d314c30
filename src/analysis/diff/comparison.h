/* What changed between two runs. docs/diff.md has the method. */
#pragma once

#include "analysis/diff/change.h"

typedef struct {
    Pairing *pairing;
    GPtrArray *changes; /* of Change: the most important first, each followed by its effects */
} Comparison;

/* Borrows the runs, which must not change. Fails if either has no deliveries. */
Comparison *comparison_new(const Run *old, const Run *new, GError **error);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)
