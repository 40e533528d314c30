/* Telling a mistyped name from another name. */
#pragma once

#include <stdbool.h>

/* Whether one character was added, dropped, changed or swapped with the next, in any letter case.
 * Names that differ in one digit, or in their only character, are taken to be meant. */
bool names_differ_by_slip(const char *a, const char *b);
