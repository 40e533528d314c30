/* What a log may not exceed. docs/limits.md states these. */
#pragma once

#include <stdint.h>

enum {
    LINE_LENGTH_LIMIT = 16 * 1024 * 1024,
    NESTING_LIMIT = 1000,
    MODULE_LIMIT = 100000,
    NAME_LIMIT = 4000000,
    NAME_BYTES_LIMIT = 256 * 1024 * 1024,
    DELIVERY_LIMIT = 2000000000,

    /* Compressed data may grow so many times, or to so many bytes if that is more. */
    EXPANSION_LIMIT = 500,
    FREE_EXPANSION_BYTES = 256 * 1024 * 1024,
};

/* A log that was truncated while its writer had it open begins with a hole of NULs. */
#define HOLE_LIMIT (UINT64_C(4) << 30)
