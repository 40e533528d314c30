/* Which inputs the bad rows have and the good ones lack. Unlike an invariant, it bears a few
 * exceptions, since a call is sometimes slow by chance. */
#pragma once

#include "energy/observations.h"

/* "mode is 3 or 7 (40 of 41 bad calls, 0 of 159 good)", or NULL if no input tells them apart. The
 * caller frees it. */
char *condition_find(const Observations *seen, const char *rows);
