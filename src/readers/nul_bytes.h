/* Flex goes over a token again at each NUL in it, so a hole that a crash left in a log would take
 * minutes. The scanners are given another byte in its place. */
#pragma once

#include <string.h>

/* Like NUL, it is shown as U+FFFD. */
#define INVALID_BYTE '\xff'

/* For a scanner to which a hole is no part of a word: ASCII's own substitute character. */
#define HOLE_BYTE '\x1a'

static inline void replace_nul_bytes(char *bytes, size_t length, char substitute)
{
    const char *end = bytes + length;
    while ((bytes = memchr(bytes, '\0', (size_t)(end - bytes))))
        *bytes++ = substitute;
}
