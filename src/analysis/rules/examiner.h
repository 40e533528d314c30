/* Rules as a source of findings. */
#pragma once

#include "analysis/findings/checker.h"
#include "analysis/rules/monitor.h"

/* Takes over the monitor, which replaces any earlier one. NULL only removes that. */
void checker_set_rules(Checker *checker, Monitor *monitor);
