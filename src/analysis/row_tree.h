/* A timeline's rows. Each module comes below the one that it first heard from. */
#pragma once

#include "analysis/row.h"

typedef struct {
    GPtrArray *by_module; /* owns the rows; has gaps */
    GPtrArray *ordered;   /* those that are shown */
    Row *root;
    bool order_outdated;
} RowTree;

RowTree row_tree_new(void);
void row_tree_clear(RowTree *tree);

/* Makes the row if need be. It is not shown until row_tree_show gives it a parent. */
Row *row_tree_row(RowTree *tree, Symbol module);
Row *row_tree_show(RowTree *tree, Symbol module, Row *parent);

void row_tree_put_in_order(RowTree *tree);
