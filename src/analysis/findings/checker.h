/* Finds a run's problems, for the command line and the window alike: the built-in findings and
 * those of further examiners, ranked, less the dismissed. A pass looks at the run as it is; passes
 * are repeated as it grows. One thread. */
#pragma once

#include "analysis/findings/dismissals.h"
#include "analysis/findings/horizon.h"

/* A further source of findings, such as rules. The run may grow between any two calls. */
typedef struct {
    /* Does a few milliseconds of work, and returns whether there is more. May be NULL. */
    bool (*advance)(void *data, const Horizon *horizon, GError **error);
    /* Adds all its findings so far. Called at the end of every pass. */
    void (*collect)(void *data, const Horizon *horizon, GPtrArray *findings);
    GDestroyNotify free;
} ExaminerKind;

typedef struct Checker Checker;

/* Borrows the workspace. Takes over `dismissals`, which may be NULL. */
Checker *checker_new(const Workspace *workspace, Dismissals *dismissals);
void checker_free(Checker *checker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Checker, checker_free)

/* Takes over `data`. It replaces the examiner of the same kind; NULL only removes that. */
void checker_set_examiner(Checker *checker, const ExaminerKind *kind, void *data);

/* Does a few milliseconds of a pass, and returns whether there is more. It begins a pass if the run
 * or its horizon has moved, and the last pass has been followed by a rest in proportion. */
bool checker_step(Checker *checker, GError **error);

/* Does a whole pass at once. */
bool checker_finish(Checker *checker, GError **error);

/* The last pass, after which nothing is held back for more evidence. */
bool checker_conclude(Checker *checker, GError **error);

/* Whether a step would begin a pass. */
bool checker_is_due(Checker *checker);

/* Of Finding, worst first, as of the last whole pass. They last until the version rises. */
const GPtrArray *checker_findings(const Checker *checker);
const GPtrArray *checker_dismissed(const Checker *checker);
uint64_t checker_version(const Checker *checker);

/* Whether the last pass found one with that key, dismissed or not. */
bool checker_has(const Checker *checker, const char *key);

/* Dismisses the findings with that key for good, or restores them. */
bool checker_dismiss(Checker *checker, const char *key, bool dismissed, GError **error);
