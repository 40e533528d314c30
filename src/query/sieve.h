/* Rules out whole pages of a log at once, which is much quicker than splitting them into lines and
 * trying each. Each thread needs its own. */
#pragma once

#include "model/log_text.h"
#include "query/pattern.h"

typedef struct Sieve Sieve;

/* Borrows the text, and every pattern that it is given later. */
Sieve *sieve_new(const LogText *text);
void sieve_free(Sieve *sieve);

/* False only if no part of the line can match. If its log `may_escape`, a backslash may hide any
 * text. */
bool sieve_passes(Sieve *sieve, const Pattern *pattern, LineNumber line, bool may_escape);
