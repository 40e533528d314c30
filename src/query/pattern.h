/* Tests of text that ignore letter case. Once made, a pattern can be used from any thread. */
#pragma once

#include "query/syntax.h"

typedef enum {
    MATCH_WHOLE,   /* the whole text, where * and ? are wildcards */
    MATCH_PART,    /* any part of it, likewise unless the word was quoted */
    MATCH_LITERAL, /* any part of it, with no wildcards */
} MatchMode;

typedef struct Pattern Pattern;

/* A regular expression matches any part, whatever the mode. */
Pattern *pattern_new(QueryWord word, MatchMode mode, GError **error);
void pattern_free(Pattern *pattern);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pattern, pattern_free)

/* For a search box that takes plain text, or a regular expression between slashes. */
Pattern *pattern_from_search_text(const char *text, GError **error);

/* If so, it also matches any text that holds a match, and needs no `scratch`. */
bool pattern_is_substring(const Pattern *pattern);

bool pattern_matches(const Pattern *pattern, Text text, GString *scratch);

/* Writes text as a value of a query that matches just that text. The caller frees it. */
char *pattern_quote(Text text);
