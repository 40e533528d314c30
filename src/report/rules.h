/* Rules files, their mistakes and their verdicts, as people and scripts read them. */
#pragma once

#include "analysis/rules/monitor.h"
#include "report/value.h"

/* The text of a rules file, whatever its mistakes. The caller frees it. */
char *rules_read(const char *path, GError **error);

/* Both fail if there is any mistake, with a message that points at each. A file without
 * rules is refused too, since it would pass every log. */
Monitor *rules_open(const Run *run, const char *path, GError **error);
Monitor *rules_accept(const Run *run, const char *file_name, Text text, GError **error);

/* The part of a mistake that lies on its first line, in bytes of that line. */
QuerySpan mistake_within(const Mistake *mistake, RuleLine line);

/* The record borrows from the tally, and from `text`, which this fills. */
Record tally_record(const Tally *tally, GString *text);

/* "3 rules: 1 failed, 2 passed." The caller frees it. */
char *rules_summary(const Monitor *monitor);
