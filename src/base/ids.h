/* Arrays of 32-bit numbers: ids, lines, indexes. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* What it gains by growing is 0. */
static inline GArray *ids_new(void)
{
    return g_array_new(FALSE, TRUE, sizeof(uint32_t));
}

/* Sorts them, and removes repeats. */
void ids_tidy(GArray *ids);
