/* Results as aligned text, for people at a terminal. */
#pragma once

#include "analysis/timeline.h"

#include <stdio.h>

void plain_text_summary(FILE *file, const Run *run, const Timeline *timeline);

/* Fails if a payload can no longer be read. */
bool plain_text_deliveries(FILE *file, const Run *run, GError **error);
