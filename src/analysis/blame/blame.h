/* Who broke a contract, and whose fault caused which failure. One thread. */
#pragma once

#include "analysis/blame/ensemble.h"
#include "analysis/blame/options.h"

typedef struct {
    Ensemble *ensemble;
    uint32_t state_limit;
    GArray *standings; /* of Standing, for each component that has a contract */
    GPtrArray
        *inquiries; /* the system contracts, then the guarantees that were broken with excuse */
} Blame;

/* Brings the monitor up to date, and borrows it. The run must not change while the result lives.
 * Fails if there are no contracts, or the subject is none of them. */
Blame *blame_new(Monitor *monitor, const BlameOptions *options, GError **error);
void blame_free(Blame *blame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Blame, blame_free)

/* The first inquiry into a violation, or else the first of all, or NULL. */
const Inquiry *blame_main_inquiry(const Blame *blame);

/* Whether a contract is violated or matches nothing, or a design is at fault. */
bool blame_finds_problem(const Blame *blame);

/* Adds a finding for each such problem, as of the monitor's last round, without seeking causes.
 * While the run `grows`, a missing message may still come. */
void blame_report(const Monitor *monitor, bool grows, GPtrArray *findings);
