/* Copies one JSON object without its white space, from bytes that come in any chunking. */
#pragma once

#include "base/text.h"

typedef enum { NO_STRING, IN_STRING, AFTER_BACKSLASH } Quoting;

typedef struct {
    Quoting quoting;
    uint32_t depth;
    uint64_t objects; /* a bit for each open bracket, the innermost lowest */
} JsonCopier;

/* One that has passed the opening brace. */
static inline JsonCopier json_copier_in_object(void)
{
    return (JsonCopier){NO_STRING, 1, 1};
}

typedef enum { JSON_UNFINISHED, JSON_WHOLE, JSON_DAMAGED } JsonCopyState;

/* Appends to `record`, which has that brace, and moves `at` to where it stopped. */
JsonCopyState json_copy(JsonCopier *copier, const char **at, const char *end, GString *record);
