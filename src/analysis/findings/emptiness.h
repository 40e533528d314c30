/* A log without deliveries or a plan, as a dead logger leaves it, must not pass for a good run. */
#pragma once

#include "analysis/findings/checker.h"

/* For when no more of the run will be read. */
void checker_refuse_emptiness(Checker *checker, const Run *run);
