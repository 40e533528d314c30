#pragma once

#include "model/run.h"

/* The smallest round step on the run's axis that is no less than `least`. */
Nanos axis_step(const Run *run, Nanos least);

/* The least of 1, 2 or 5 times a power of ten that is at least `least`. */
Nanos decimal_step(Nanos least);
