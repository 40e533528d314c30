/* Findings as records, as text for a terminal, and as JUnit XML. */
#pragma once

#include "analysis/findings/checker.h"
#include "analysis/rules/monitor.h"
#include "report/value.h"

#include <stdio.h>

/* Lists at most `limit` occurrences. The record borrows from the finding, the run and `strings`.
 * A NULL finding gives the names alone. */
Record finding_record(const Run *run, const Finding *finding, guint limit, GStringChunk *strings);

/* A paragraph, with the first few lines. */
void finding_describe(GString *out, const Run *run, const Finding *finding);

/* How many fail a check: all but the undecided. */
guint findings_failing(const GPtrArray *findings);

/* "2 problems, 1 undecided; 1 dismissed finding left out." The caller frees it. */
char *findings_tally(const Checker *checker);

/* A failed test for each problem, a skipped one for each that is undecided or dismissed, and a
 * passed one for each rule that holds. `monitor` may be NULL. */
void findings_write_junit(FILE *file, const Run *run, const Checker *checker,
                          const Monitor *monitor);
