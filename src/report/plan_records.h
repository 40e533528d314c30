/* A plan's results as records, for CSV, JSON and Tcl. What a record holds belongs to the Words. */
#pragma once

#include "analysis/plan/explanation.h"
#include "report/value.h"

typedef enum {
    SHAPE_NESTED, /* for JSON */
    SHAPE_FLAT,   /* for tables: a bound has a column for each side, and there are no lists */
    SHAPE_LINKED, /* nested, with the numbers by which Tcl names tokens, constraints and lines */
} RecordShape;

/* The caller fills in the items. */
Value value_list(const Words *words, size_t count);
Value value_record(const Words *words, const Record *record);

/* Adds `file` and `line`, which are unknown for LINE_NONE. */
void record_add_place(Record *record, const Run *run, LineNumber line);

/* The plan's name, the time now, and the counts. */
Record plan_record(const Words *words, const Diagnosis *diagnosis);

/* Its name, and how many of its tokens have each status. An index past the last gives zeros. */
Record timeline_record(const Playhead *playhead, guint index);

/* TOKEN_NONE gives the names of the fields. */
Record token_record(const Words *words, TokenId id, RecordShape shape);
Record constraint_record(const Words *words, ConstraintId id);

/* For a violation, an index past the last gives the names of the fields. */
Record violation_record(const Words *words, Diagnosis *diagnosis, guint index, RecordShape shape);
Record problem_record(const Words *words, Diagnosis *diagnosis, guint index, RecordShape shape);

Value steps_value(const Words *words, const GArray *steps, RecordShape shape);

/* "5 timelines", "14 tokens", "now 430 s", "1 projected violation". The caller frees them. */
GStrv plan_facts(const Playhead *playhead);
