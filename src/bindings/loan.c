#include "bindings/loan.h"

enum { CACHED_PAGES = 48 };

static GHashTable *copy_field_names(GHashTable *names)
{
    GHashTable *copy =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_strfreev);
    GHashTableIter messages;
    g_hash_table_iter_init(&messages, names);
    for (void *message, *fields; g_hash_table_iter_next(&messages, &message, &fields);)
        g_hash_table_insert(copy, g_strdup(message), g_strdupv(fields));
    return copy;
}

Loan *loan_new(Workspace *lender)
{
    Loan *loan = g_rc_box_new(Loan);
    *loan = (Loan){workspace_ref(lender), *lender, *lender->run};
    loan->workspace.run = &loan->run;
    loan->run.lines = line_reader_new(loan->run.text, CACHED_PAGES);
    loan->run.field_names = copy_field_names(loan->run.field_names);
    return loan;
}

Loan *loan_ref(Loan *loan)
{
    return g_rc_box_acquire(loan);
}

static void clear(void *data)
{
    Loan *loan = data;
    line_reader_free(loan->run.lines);
    g_hash_table_unref(loan->run.field_names);
    workspace_unref(loan->lender);
}

void loan_unref(Loan *loan)
{
    g_rc_box_release_full(loan, clear);
}
