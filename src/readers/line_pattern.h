/* A regular expression of the program's own, for one line of a log. */
#pragma once

#include "base/text.h"

/* A static one is compiled when first used, on any thread. It matches bytes, in any letter case. */
typedef struct {
    const char *source;
    GRegex *compiled;
} LinePattern;

/* `groups` may be NULL. Otherwise it gets `count` groups from the first on; one that took no part
 * is empty. */
bool line_pattern_match(LinePattern *pattern, Text line, Text *groups, int count);
