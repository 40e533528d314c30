/* Keeps outputs off inputs, under whatever names. Any thread. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The input "-" is standard input. */
bool output_replaces(const char *output, const char *input);

/* Until the guard is given back, no draft may replace the input. */
char *input_guard(const char *input);
void input_unguard(char *guard);
bool output_replaces_guarded(const char *output);
