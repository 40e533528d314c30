#pragma once

#include "model/run.h"

/* The smallest round step on the run's axis that is no less than `least`. */
Nanos axis_step(const Run *run, Nanos least);
