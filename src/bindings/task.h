/* The part of a subcommand that may take long. It is done at once, unless the command was given to
 * `runview::job`: then it is done on a thread of its own, and its runs stop growing meanwhile. */
#pragma once

#include "bindings/convert.h"
#include "bindings/loan.h"

typedef struct Task Task;

typedef struct {
    /* Any thread. Returns the product, or NULL with an error. */
    void *(*perform)(const Task *task, GError **error);
    /* The interpreter's thread. Takes over the product, and makes the command's result of it. */
    Tcl_Obj *(*answer)(const Task *task, void *product);
    GDestroyNotify free_product; /* if nobody asks for the answer; may be NULL */
} TaskKind;

struct Task {
    Tcl_Interp *interp;
    Loan *loan;
    const Run *run; /* the loan's; a product that outlives the task must not refer to it */
    void *request;
    const TaskKind *kind;
    GPtrArray *workspaces; /* all that it reads */
    GArray *belongings;
};

/* The request is zeroed. */
Task *task_new(Tcl_Interp *interp, const TaskKind *kind, Workspace *workspace, size_t request_size);
void task_free(Task *task);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Task, task_free)

/* For a task that reads more runs than one. */
const Run *task_borrow(Task *task, Workspace *workspace);

/* Frees the thing, which may be NULL, with the task. Returns it. */
void *task_keep(Task *task, void *thing, GDestroyNotify free_thing);

/* The `answer` of a task that only has an effect, and performs by returning itself. */
Tcl_Obj *task_answer_nothing(const Task *task, void *product);

/* Takes over the task, and does it on this thread. */
int task_perform(Task *task);
