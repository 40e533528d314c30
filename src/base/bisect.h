/* Binary search over anything that has indexes. */
#pragma once

#include <stdint.h>

/* Moves the variable `low` past the indexes below `end` that come before what is sought.
 * `is_before` says whether the index `middle` does, and holds for none after one where it fails. */
#define BISECT(low, end, middle, is_before)                                                        \
    do {                                                                                           \
        for (uint32_t bisect_high = (end); (low) < bisect_high;) {                                 \
            const uint32_t middle = (low) + (bisect_high - (low)) / 2; /* NOLINT(*-parentheses) */ \
            if (is_before)                                                                         \
                (low) = (middle) + 1;                                                              \
            else                                                                                   \
                bisect_high = (middle);                                                            \
        }                                                                                          \
    } while (0)
