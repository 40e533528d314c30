/* Blame for timing contracts: each late chain is judged alone, and the verdicts are summed up. */
#pragma once

#include "analysis/blame/duties.h"
#include "analysis/blame/options.h"

/* `faulty` holds all the components that broke a contract of any kind. */
Inquiry *timing_inquire(const Duties *duties, const Contract *system, ComponentSet faulty,
                        const BlameOptions *options);
