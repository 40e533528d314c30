/* A workspace as another thread may read it: the same run and timeline, but with its own reader of
 * the log's text and its own names of fields. It is valid only until the run next changes. */
#pragma once

#include "analysis/workspace.h"

typedef struct {
    Workspace *lender;
    Workspace workspace;
    Run run;
} Loan;

/* These are for the thread that owns the run. */
Loan *loan_new(Workspace *lender);
Loan *loan_ref(Loan *loan);
void loan_unref(Loan *loan);
