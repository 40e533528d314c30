/* Checks rules against a run, in short steps, and again whenever the run has grown. One thread. */
#pragma once

#include "analysis/rules/trial.h"

typedef struct Monitor Monitor;

/* Borrows the run, which need not be loaded yet. Rules with mistakes are left out. */
Monitor *monitor_new(const Run *run, Text rules);
void monitor_free(Monitor *monitor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Monitor, monitor_free)

const Run *monitor_run(const Monitor *monitor);

/* Its mistakes include those in queries and fields. */
const RuleSet *monitor_rule_set(const Monitor *monitor);

/* Whether more of the run may come, and the time that the log's clock is thought to show by now
 * (or NANOS_UNKNOWN). A run is at first taken to be complete. */
void monitor_expect(Monitor *monitor, bool grows, Nanos now);

/* Works for some milliseconds, and returns whether the round under way has more to do. A round
 * judges the run as it was when the round began. */
bool monitor_update(Monitor *monitor);

/* Whether the tallies are of the run as it is now. */
bool monitor_is_current(const Monitor *monitor);

/* Updates until they are. Fails if a payload could not be read. */
bool monitor_finish(Monitor *monitor, GError **error);

/* Why some payloads could not be read, or NULL. */
const GError *monitor_trouble(const Monitor *monitor);

/* Of Tally, one for each rule; empty until the first round has ended. */
const GPtrArray *monitor_tallies(const Monitor *monitor);

/* What the last round saw: how much of the run, and the matches of a contract's selector. */
Coverage monitor_coverage(const Monitor *monitor);
const Matches *monitor_matches(const Monitor *monitor, const Selector *selector);

/* Adds a finding for each rule that did not pass. */
void monitor_report(const Monitor *monitor, GPtrArray *findings);
