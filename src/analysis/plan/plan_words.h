/* How tokens, times and constraints are put in English. The strings last as long as the Words. */
#pragma once

#include "analysis/plan/playhead.h"

typedef struct {
    const Playhead *playhead;
    GPtrArray *kept; /* blocks to free */
} Words;

Words words_new(const Playhead *playhead);
void words_clear(Words *words);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Words, words_clear)

/* Frees all that it has said, between the records of a long list. */
void words_forget(const Words *words);

/* Frees the block with the Words. */
void *words_keep(const Words *words, void *block);
const char *say(const Words *words, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* "35 s" */
const char *say_seconds(const Words *words, Nanos time);
/* "1 token", "2 tokens" */
const char *say_count(const Words *words, uint64_t count, const char *noun);
const char *say_symbol(const Words *words, Symbol symbol);

/* "VAL-50", and "downlink (VAL-50)", of the token that the point belongs to. */
const char *say_id(const Words *words, PointId point);
const char *say_token(const Words *words, PointId point);

typedef enum { TENSE_PLAIN, TENSE_PRESENT, TENSE_PAST } Tense;

/* "start", "starts" or "started" */
const char *say_verb(PointId point, Tense tense);

/* "700 to 760 s", "at least 30 s", "any" */
const char *say_range(const Words *words, Range range);

/* "VAL-50 starts at least 30 s after VAL-14 starts" */
const char *say_constraint(const Words *words, const Constraint *constraint);

/* "at least 30 s after", "no earlier than", "at most 5 s before" */
const char *say_least_distance(const Words *words, Nanos least);
