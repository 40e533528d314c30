/* Since when a limit has been broken without a break. One thread. */
#pragma once

#include "analysis/plan/standpoint.h"

typedef struct Hindsight Hindsight;

/* Borrows both, and holds only while the plan does not change. */
Hindsight *hindsight_new(const Plan *plan, Network *network);
void hindsight_free(Hindsight *hindsight);

/* The limits are broken at `now`. Each `since` becomes an event's time, `now`, or NANOS_UNKNOWN for
 * before any event. Asking for many at once is cheaper than asking for each. */
void hindsight_find(Hindsight *hindsight, Nanos now, const LimitId *limits, guint count,
                    Nanos *since);

/* Time alone may break a limit between two events. Takes a result of the above, and returns the
 * last moment at which the limit then held, or else `since` itself. */
Nanos hindsight_last_chance(Hindsight *hindsight, LimitId limit, Nanos since);
