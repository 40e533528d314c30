/* What a log owes to how it was captured, and not to the code: its length and its clock. */
#pragma once

#include "energy/profile.h"

/* `runs` are the Profiles of one test, oldest first. A log that is only longer or shorter than an
 * earlier one is scaled to match it. */
void captures_match_lengths(const GPtrArray *runs);

/* For a recording that does not state its tick. */
double capture_guess_tick(const Profile *run);

/* The seconds of a function's change in busy time that a coarse clock can explain. */
double capture_rounding(const Profile *old, const Profile *new, const char *name);
