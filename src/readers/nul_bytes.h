/* Flex goes over a token again at each NUL in it, so a hole that a crash left in a log would take
 * minutes. Another byte stands in for NUL while a scanner runs. */
#pragma once

#include <glib.h>
#include <string.h>

/* ASCII's own substitute character. */
#define HOLE_BYTE '\x1a'

/* Returns their places, or NULL if there are none. */
static inline GPtrArray *nul_bytes_hide(char *bytes, size_t length)
{
    GPtrArray *places = NULL;
    for (const char *end = bytes + length; (bytes = memchr(bytes, '\0', (size_t)(end - bytes)));) {
        places = places ? places : g_ptr_array_new();
        g_ptr_array_add(places, bytes);
        *bytes++ = HOLE_BYTE;
    }
    return places;
}

/* Also frees the places. The text must not have moved. */
static inline void nul_bytes_restore(GPtrArray *places)
{
    for (guint i = 0; places && i < places->len; i++)
        *(char *)places->pdata[i] = '\0';
    g_clear_pointer(&places, g_ptr_array_unref);
}
