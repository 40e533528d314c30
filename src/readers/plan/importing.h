/* What the readers of plans share in making rows and tokens. */
#pragma once

#include "model/plan_events.h"

/* The timeline of this name, added if it is new. */
const PlanTimeline *import_timeline(Run *run, Symbol name, bool ordered, LineNumber line);

/* NULL if there is none. The pointer holds until the next new token. */
Token *import_find_token(const Run *run, Symbol id);

/* The id of a name's occurrence, counted from 0: "name", "name #1", "name #2". */
Symbol import_occurrence(Run *run, Symbol name, uint32_t number);

/* The first occurrence that has no token, or one that `is_free` (which may be NULL) accepts.
 * `cursors` is a direct hash table that remembers how far each name has got. */
Symbol import_next_occurrence(Run *run, Symbol name, GHashTable *cursors,
                              bool (*is_free)(const Token *token));

/* Reads a time, or "inf" with any sign. */
bool import_parse_bound(Text text, Nanos *bound);

void import_warn_of_empty_range(Run *run, Range range, LineNumber line);

/* Adds a stated start, end or duration, unless it bounds nothing. An empty one is a mistake. */
void import_window(Run *run, Symbol id, ConstraintKind kind, Range range, LineNumber line);

/* Takes back what files of this one's name have planned, since a later plan replaces it. Tokens
 * that have started stay. */
void import_withdraw_plan(Run *run, SourceId source);

/* Says that only the last plan counts, if there were several. */
void import_note_last_plan(Run *run, uint32_t plans, LineNumber line);
