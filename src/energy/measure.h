/* Running a test under callgrind. */
#pragma once

#include "energy/recording.h"

/* With `runs` 0, stops after two runs that agree, and otherwise makes enough for a rank test.
 * Fails if any run of the test does. */
bool measure_command(Recording *recording, char *const *command, guint runs, const CostModel *model,
                     GError **error);
