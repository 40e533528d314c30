/* Whether the components' timing contracts imply the system's. */
#pragma once

#include "analysis/blame/chains.h"

/* The components with timing contracts whose assumptions no guarantee ensures. */
ComponentSet timing_find_unassured(const Duties *duties, uint32_t state_limit);

void timing_check_design(Inquiry *inquiry, const Duties *duties, const Chains *chains,
                         ComponentSet unassured);
