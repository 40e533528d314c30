/* Writes the regularities of good runs as rules. */
#pragma once

#include "model/run.h"

/* The text of a rules file that every one of the runs passes. The caller frees it. */
char *rules_learn(const Run *const *runs, guint count, GError **error);
