/* What `$run find` returns: a query's hits, kept current, to step through and to list in any order.
 */
#include "bindings/results.h"

#include "analysis/ordering.h"
#include "bindings/handle.h"
#include "report/figures.h"

typedef struct {
    Matches *matches;
    SortKey key;
    bool decreasing;
    GArray *listed; /* the ids in that order, as of `listed_version` */
    uint64_t listed_version;
} Hits;

static void hits_free(void *data)
{
    Hits *hits = data;
    matches_unref(hits->matches);
    g_clear_pointer(&hits->listed, g_array_unref);
    g_free(hits);
}

static Hits *hits_of(const Call *call)
{
    return object_thing(call);
}

Matches *matches_from_tcl(Tcl_Interp *interp, const Run *run, Tcl_Obj *query)
{
    g_autofree char *text = query ? text_from_tcl(query) : g_strdup("");
    g_autoptr(GError) error = NULL;
    QuerySpan where = {0};
    Matches *matches = matches_new(run, text, &where, &error);
    if (!matches) {
        fail_with(interp, error);
        Tcl_SetObjErrorCode(interp, Tcl_ObjPrintf("RUNVIEW QUERY %d %d",
                                                  (int)characters_in(text, where.start),
                                                  (int)characters_in(text, where.end) - 1));
    }
    return matches;
}

int answer_statistics(Tcl_Interp *interp, const Run *run, Matches *matches, Tcl_Obj *by)
{
    g_autoptr(GError) error = NULL;
    Grouping grouping = GROUP_BY_MESSAGE;
    if ((by && !grouping_parse(Tcl_GetString(by), &grouping, &error)) ||
        !matches_finish(matches, &error))
        return fail_with(interp, error);
    g_autoptr(GArray) groups = statistics_compute(run, matches, grouping);
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    for (guint i = 0; i < groups->len; i++) {
        const GroupStatistics *group = &g_array_index(groups, GroupStatistics, i);
        Record record = statistics_record(run, group, grouping);
        record_add(&record, "queued_inferred", value_flag(group->queued_is_inferred));
        record_add(&record, "took_inferred", value_flag(group->took_is_inferred));
        list_add(list, record_to_tcl(&record));
    }
    return succeed(interp, list);
}

int answer_series(Tcl_Interp *interp, Workspace *workspace, Matches *matches, Tcl_Obj *measure)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *name = text_from_tcl(measure);
    Series *series = matches_finish(matches, &error)
                         ? series_of_matches(workspace->run, matches, name, &error)
                         : NULL;
    return series ? succeed(interp, series_object_new(interp, workspace, series))
                  : fail_with(interp, error);
}

static int update(const Call *call)
{
    const bool more = matches_update(hits_of(call)->matches);
    const GError *trouble = matches_trouble(hits_of(call)->matches);
    return trouble && !more ? fail_with(call->interp, trouble)
                            : succeed(call->interp, Tcl_NewBooleanObj(more));
}

static int count(const Call *call)
{
    return succeed(call->interp, Tcl_NewWideIntObj(matches_count(hits_of(call)->matches)));
}

static int neighbour(const Call *call, Direction direction)
{
    const Bitset *set = matches_set(hits_of(call)->matches);
    uint32_t id = 0;
    if (!count_from_tcl(call->interp, call->words[0], &id))
        return TCL_ERROR;
    id = direction == DIRECTION_FORWARD ? bitset_next(set, NULL, id + 1) : bitset_previous(set, id);
    return succeed(call->interp,
                   value_to_tcl(value_ordinal(id == BITSET_END ? DELIVERY_NONE : id)));
}

static int next(const Call *call)
{
    return neighbour(call, DIRECTION_FORWARD);
}

static int previous(const Call *call)
{
    return neighbour(call, DIRECTION_BACK);
}

static int rank(const Call *call)
{
    const Bitset *set = matches_set(hits_of(call)->matches);
    uint32_t id = 0;
    if (!count_from_tcl(call->interp, call->words[0], &id))
        return TCL_ERROR;
    return succeed(call->interp, value_to_tcl(value_ordinal(
                                     bitset_has(set, id) ? bitset_count_below(set, id) + 1 : 0)));
}

static int sort(const Call *call)
{
    Hits *hits = hits_of(call);
    int key = 0;
    int decreasing = 0;
    if (Tcl_GetIndexFromObj(call->interp, call->words[0], sort_key_names, "field", TCL_EXACT,
                            &key) != TCL_OK ||
        (call->count > 1 &&
         Tcl_GetBooleanFromObj(call->interp, call->words[1], &decreasing) != TCL_OK))
        return TCL_ERROR;
    hits->key = (SortKey)key;
    hits->decreasing = decreasing;
    g_clear_pointer(&hits->listed, g_array_unref);
    return TCL_OK;
}

static const GArray *listed(const Call *call)
{
    Hits *hits = hits_of(call);
    if (hits->listed_version != matches_version(hits->matches))
        g_clear_pointer(&hits->listed, g_array_unref);
    if (!hits->listed)
        hits->listed = deliveries_in_order(object_run(call), matches_set(hits->matches), hits->key,
                                           hits->decreasing);
    hits->listed_version = matches_version(hits->matches);
    return hits->listed;
}

static int ids(const Call *call)
{
    uint32_t first = 0;
    uint32_t wanted = 0;
    if (!count_from_tcl(call->interp, call->words[0], &first) ||
        !count_from_tcl(call->interp, call->words[1], &wanted))
        return TCL_ERROR;
    return succeed(call->interp, ids_to_tcl(listed(call), first, wanted));
}

static int index_of(const Call *call)
{
    uint32_t id = 0;
    if (!count_from_tcl(call->interp, call->words[0], &id))
        return TCL_ERROR;
    const GArray *order = bitset_has(matches_set(hits_of(call)->matches), id) ? listed(call) : NULL;
    for (guint i = 0; order && i < order->len; i++) {
        if (g_array_index(order, DeliveryId, i) == id)
            return succeed(call->interp, Tcl_NewWideIntObj(i));
    }
    return TCL_OK;
}

static int stats(const Call *call)
{
    return answer_statistics(call->interp, object_run(call), hits_of(call)->matches,
                             call->count > 0 ? call->words[0] : NULL);
}

static int series(const Call *call)
{
    return answer_series(call->interp, ((Object *)call->self)->workspace, hits_of(call)->matches,
                         call->words[0]);
}

static const Subcommand subcommands[] = {
    {"close", NULL, 0, 0, object_close},
    {"count", NULL, 0, 0, count},
    {"ids", "first count", 2, 2, ids},
    {"index", "id", 1, 1, index_of},
    {"next", "id", 1, 1, next},
    {"previous", "id", 1, 1, previous},
    {"rank", "id", 1, 1, rank},
    {"series", "measure", 1, 1, series},
    {"sort", "field ?decreasing?", 1, 2, sort},
    {"stats", "?by?", 0, 1, stats},
    {"update", NULL, 0, 0, update},
    {0},
};

static const ObjectKind kind = {"hits", subcommands, hits_free};

Tcl_Obj *hits_object_new(Tcl_Interp *interp, Workspace *workspace, Matches *matches)
{
    return object_new(interp, &kind, workspace,
                      g_memdup2(&(Hits){.matches = matches}, sizeof(Hits)));
}

Matches *hits_object_named(Tcl_Interp *interp, Tcl_Obj *name, const Workspace *workspace)
{
    const Hits *hits = object_named(interp, name, &kind, workspace);
    return hits ? hits->matches : NULL;
}
