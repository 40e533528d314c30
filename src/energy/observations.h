/* What was seen at one place in a program: a row for each test or call, a column for each variable.
 */
#pragma once

#include "base/symbols.h"

typedef enum { ROW_OLD, ROW_GOOD, ROW_BAD, ROW_KIND_COUNT } RowKind;

typedef struct {
    Symbol text;   /* SYMBOL_NONE if the row lacks the variable */
    double number; /* NAN if the text is none */
} Cell;

typedef struct {
    const char *name;
    bool is_input; /* a parameter or payload field, and not something that the program did */
    GArray *cells; /* of Cell; may end before the rows do */
} Variable;

typedef struct {
    Symbols *texts;
    GArray *rows;      /* of RowKind */
    GArray *variables; /* of Variable */
    guint counts[ROW_KIND_COUNT];
} Observations;

Observations *observations_new(void);
void observations_free(Observations *seen);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Observations, observations_free)

void observations_add_row(Observations *seen, RowKind kind);

/* These fill the last row. Variables beyond a limit are ignored. */
void observations_put_input(Observations *seen, const char *name, const char *value);
void observations_put_count(Observations *seen, const char *name, double count);

static inline RowKind observations_kind(const Observations *seen, guint row)
{
    return g_array_index(seen->rows, RowKind, row);
}

Cell variable_cell(const Variable *variable, guint row);
