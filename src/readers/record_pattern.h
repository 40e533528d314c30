/* Finds records in a log's lines with a user's regular expression, as the lines come. A record
 * covers one line, and one more for each \n in the expression. One thread. */
#pragma once

#include "model/run.h"

typedef struct RecordPattern RecordPattern;

/* During this call, the record's groups can be asked for. */
typedef void RecordFound(void *data, const RecordPattern *pattern, LineNumber line);

/* The error says where the expression is wrong. */
GRegex *record_regex_new(const char *expression, GError **error);

static inline bool record_regex_has(const GRegex *regex, const char *group)
{
    return g_regex_get_string_number(regex, group) >= 0;
}

/* Lines that are in no record and are not blank count as unread. */
RecordPattern *record_pattern_new(Run *run, GRegex *regex, RecordFound *found, void *data);
void record_pattern_add_line(RecordPattern *pattern, Text line, LineNumber number);

/* Whether the line is a record by itself. */
bool record_pattern_fits(const RecordPattern *pattern, Text line);

/* Settles the lines that wait for more: no record goes on past this point. */
void record_pattern_flush(RecordPattern *pattern);

/* Flushes, and returns how many records there were. */
uint64_t record_pattern_finish(RecordPattern *pattern);

/* Empty if the group took no part. */
Text record_pattern_group(const RecordPattern *pattern, const char *group);

/* Whether this text of a group is the end of the last line that was added. */
bool record_pattern_ends_with(const RecordPattern *pattern, Text group);

/* Where the group is in the log. */
PayloadSpan record_pattern_span(const RecordPattern *pattern, const char *group,
                                LineNumber *last_line);
