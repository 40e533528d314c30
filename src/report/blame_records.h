/* Blame as records, for CSV, JSON and Tcl. What a record holds belongs to the Words. */
#pragma once

#include "analysis/blame/blame.h"
#include "report/plan_records.h"

/* Everything but `causes`. It lists at most `limit` violations of each contract. */
Record blame_record(const Words *words, const Blame *blame, uint32_t limit);

/* The value of `causes`: the culprits of an inquiry, which may be NULL. */
Value culprits_value(const Words *words, const Blame *blame, const Inquiry *inquiry);

/* A row of a table. A NULL culprit gives the names of the fields. */
Record culprit_row(const Words *words, const Blame *blame, const Inquiry *inquiry,
                   const Culprit *culprit);
