/* The changes between two runs, as records and in words. */
#pragma once

#include "analysis/diff/comparison.h"
#include "report/value.h"

/* A NULL change gives the names alone. The record borrows from `strings`. */
Record change_record(const Comparison *comparison, const Change *change, GStringChunk *strings);

/* `tally`, the count of changes in words, and `note`, what could not be compared. */
Record comparison_record(const Comparison *comparison, GStringChunk *strings);

/* The whole comparison, for a terminal. */
void comparison_describe(GString *out, const Comparison *comparison);
