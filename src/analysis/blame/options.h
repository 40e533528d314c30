/* How contracts are analysed. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { USUAL_STATE_LIMIT = 2000000 };

typedef struct {
    const char *subject;  /* the one system contract or component to ask about, or NULL for all */
    uint32_t state_limit; /* of each search */
    bool is_suffix;       /* the logs lack their beginnings, although no range says so */
    bool uses_prefixes;   /* also where whole logs would do */
    bool skips_causes;
} BlameOptions;
