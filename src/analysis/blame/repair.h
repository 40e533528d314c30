/* What each component does once some are repaired. These fill in a scenario's cast and roles. */
#pragma once

#include "analysis/blame/exploration.h"

/* The others replay their whole logs. */
void repair_in_whole_logs(Scenario *scenario, ComponentSet repaired);

/* All replay what the repaired faults cannot have affected. Returns those that are cut after
 * their own faults, and so stop. */
ComponentSet repair_in_prefixes(Scenario *scenario, ComponentSet repaired);
