/* Names in contracts that the logs lack, and which are more likely mistyped than absent. */
#pragma once

#include "analysis/blame/ensemble.h"

/* Whether the logs lack the answer, and no other contract vouches for its name. */
bool answer_seems_mistyped(const Ensemble *ensemble, const Promise *promise);

/* The module without a contract that a component without a log seems to mean, or NULL. */
const char *module_meant_by(const Ensemble *ensemble, uint32_t component);
