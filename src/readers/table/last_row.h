/* A last row without a newline is usually whole, as editors save it. These look for signs that its
 * last cell was cut off. */
#pragma once

#include "readers/table/entry.h"

/* The latest time of sending, for as long as the rows have been in order. All zeros to begin. */
typedef struct {
    Caption written;
    Nanos time;
    bool is_unordered;
} RowOrder;

void row_order_note(RowOrder *order, const TableRow *row, const Entry *entry);

/* A whole row can look like a possible cut, so only an evident one may cost it. */
typedef enum { CUT_UNSEEN, CUT_POSSIBLE, CUT_EVIDENT } Cut;

/* Whether the open cell is a time that is out of place, but could be the start of one. */
Cut last_row_judge_time(const TableRow *row, const RowOrder *order);

/* Whether the open cell is a name seen nowhere else, and the start of one on this route. */
bool last_row_may_have_cut_name(const TableRow *row, const Run *run, const Route *route);
