/* The words that other programs write in a table's cells. Letter case does not matter. */
#pragma once

#include "base/timestamp.h"
#include "model/deliveries.h"

bool cell_is(Text cell, const char *word);

/* Whether it is empty, or a word for that such as "NA". */
bool cell_is_unknown(Text cell);

/* OUTCOME_COUNT for a word that names none. */
Outcome cell_outcome(Text cell, bool is_query);

/* Whether it begins like "1/2/2027", where either the day or the month comes first. */
bool cell_has_ambiguous_date(Text cell);

/* Whether the word is the prefix and a time. */
bool cell_is_timed_word(Text word, const char *prefix, Timestamp *time);
