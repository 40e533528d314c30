#include "analysis/row_tree.h"

static void free_row(void *row)
{
    if (row)
        row_free(row);
}

RowTree row_tree_new(void)
{
    return (RowTree){.by_module = g_ptr_array_new_with_free_func(free_row),
                     .ordered = g_ptr_array_new(),
                     .root = row_new(SYMBOL_NONE)};
}

void row_tree_clear(RowTree *tree)
{
    g_ptr_array_unref(tree->by_module);
    g_ptr_array_unref(tree->ordered);
    row_free(tree->root);
}

Row *row_tree_row(RowTree *tree, Symbol module)
{
    if (module >= tree->by_module->len)
        g_ptr_array_set_size(tree->by_module, (gint)module + 1);
    if (!tree->by_module->pdata[module])
        tree->by_module->pdata[module] = row_new(module);
    return tree->by_module->pdata[module];
}

Row *row_tree_show(RowTree *tree, Symbol module, Row *parent)
{
    Row *row = row_tree_row(tree, module);
    if (row->shown)
        return row;
    row->shown = true;
    row->parent = parent;
    *(parent->last_child ? &parent->last_child->next_sibling : &parent->first_child) = row;
    parent->last_child = row;
    tree->order_outdated = true;
    return row;
}

static void append_in_order(RowTree *tree, Row *row)
{
    row->index = tree->ordered->len;
    g_ptr_array_add(tree->ordered, row);
}

void row_tree_put_in_order(RowTree *tree)
{
    if (!tree->order_outdated)
        return;
    Row *unreceived = NULL;
    g_ptr_array_set_size(tree->ordered, 0);
    for (Row *row = tree->root->first_child; row;) {
        if (row->module == SYMBOL_NONE)
            unreceived = row;
        else
            append_in_order(tree, row);
        if (row->first_child) {
            row = row->first_child;
            continue;
        }
        while (row->parent && !row->next_sibling)
            row = row->parent;
        row = row->next_sibling;
    }
    if (unreceived)
        append_in_order(tree, unreceived);
    tree->order_outdated = false;
}
