#include "analysis/plan/coincidence.h"

typedef struct {
    PointId point;
    Nanos time;
    Violation *violation;
} Lateness;

/* At one time, the latest comes first, and an end before the start that may have waited for it. */
static int causes_first(const void *a, const void *b)
{
    const Lateness *one = a;
    const Lateness *other = b;
    if (one->time != other->time)
        return one->time < other->time ? -1 : 1;
    if (one->violation->by != other->violation->by)
        return one->violation->by > other->violation->by ? -1 : 1;
    return (int)point_edge(other->point) - (int)point_edge(one->point);
}

static GArray *list_lateness(const Diagnosis *diagnosis)
{
    const Playhead *playhead = diagnosis->playhead;
    GArray *list = g_array_new(FALSE, FALSE, sizeof(Lateness));
    for (guint i = 0; i < diagnosis->violations->len; i++) {
        Violation *violation = diagnosis_violation(diagnosis, i);
        const PointId point = playhead_offender(playhead, violation->limit);
        if (violation->culprit == POINT_ORIGIN || !playhead_is_deadline(playhead, violation->limit))
            continue;
        const Token *token = plan_token(playhead->plan, point_token(point));
        const Lateness lateness = {point, playhead_earliest(playhead, point), violation};
        if (!plan_timeline(playhead->plan, token->timeline)->ordered)
            g_array_append_val(list, lateness);
    }
    g_array_sort(list, causes_first);
    return list;
}

static PointId point_before(const Plan *plan, PointId point)
{
    const TokenId previous = plan_token(plan, point_token(point))->previous;
    if (point_edge(point) == EDGE_END)
        return point_of(point_token(point), EDGE_START);
    return previous == TOKEN_NONE ? POINT_ORIGIN : point_of(previous, EDGE_END);
}

/* A point follows one that missed the same deadline at the same time, or else the one before it on
 * its row, if that brought at least half of its lateness. */
void blame_coincidences(Diagnosis *diagnosis)
{
    const Playhead *playhead = diagnosis->playhead;
    g_autoptr(GArray) list = list_lateness(diagnosis);
    g_autoptr(GHashTable) by_point = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < list->len; i++) {
        const Lateness *late = &g_array_index(list, Lateness, i);
        Violation *violation = late->violation;
        const bool is_twin =
            i > 0 && late[-1].time == late->time && late[-1].violation->by == violation->by;
        const Violation *lead =
            is_twin ? late[-1].violation
                    : g_hash_table_lookup(
                          by_point, GUINT_TO_POINTER(point_before(playhead->plan, late->point)));
        const bool is_window = limit_p(playhead_limit(playhead, violation->limit)) == POINT_ORIGIN;
        if (lead && is_window && lead->culprit != violation->culprit &&
            !violation->delays[violation->culprit].overran &&
            lead->by >= violation->by - lead->by) {
            violation->culprit = lead->culprit;
            violation->only_coincides = true;
        }
        g_hash_table_insert(by_point, GUINT_TO_POINTER(late->point), violation);
    }
}
