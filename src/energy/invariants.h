/* Invariants in the manner of Daikon: what always held in the old and the good rows. */
#pragma once

#include "energy/observations.h"

/* Adds a sentence for each that fails in as many bad rows as there are good ones, or in all bad
 * rows if those are fewer. `rows` is what a row is, in the plural. */
void invariants_find_broken(const Observations *seen, const char *rows, GPtrArray *sentences);
