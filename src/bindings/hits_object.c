/* What `$run find` returns: a query's hits, kept current, to step through and to list in any order.
 */
#include "bindings/results.h"

#include "analysis/ordering.h"
#include "base/bisect.h"
#include "bindings/handle.h"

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

static bool order_from_tcl(const Call *call, SortKey *key, bool *decreasing)
{
    int index = 0;
    int flag = 0;
    if (Tcl_GetIndexFromObj(call->interp, call->words[0], sort_key_names, "field", TCL_EXACT,
                            &index) != TCL_OK ||
        (call->count > 1 && Tcl_GetBooleanFromObj(call->interp, call->words[1], &flag) != TCL_OK))
        return false;
    *key = (SortKey)index;
    *decreasing = flag;
    return true;
}

static int sort(const Call *call)
{
    Hits *hits = hits_of(call);
    g_clear_pointer(&hits->listed, g_array_unref);
    return order_from_tcl(call, &hits->key, &hits->decreasing) ? TCL_OK : TCL_ERROR;
}

/* NULL if the set itself is in the order that is wanted. */
static const GArray *listed(const Call *call)
{
    Hits *hits = hits_of(call);
    if (hits->listed_version != matches_version(hits->matches))
        g_clear_pointer(&hits->listed, g_array_unref);
    if (!hits->listed && !order_is_by_id(object_run(call), hits->key, hits->decreasing))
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
    if (listed(call))
        return succeed(call->interp, ids_to_tcl(listed(call), first, wanted));
    g_autoptr(GArray) page = deliveries_page(matches_set(hits_of(call)->matches), first, wanted);
    return succeed(call->interp, ids_to_tcl(page, 0, wanted));
}

static int index_of(const Call *call)
{
    const Bitset *set = matches_set(hits_of(call)->matches);
    uint32_t id = 0;
    if (!count_from_tcl(call->interp, call->words[0], &id))
        return TCL_ERROR;
    if (!bitset_has(set, id))
        return TCL_OK;
    const GArray *order = listed(call);
    guint index = order ? 0 : bitset_count_below(set, id);
    while (order && index < order->len && g_array_index(order, DeliveryId, index) != id)
        index++;
    return succeed(call->interp, Tcl_NewWideIntObj(index));
}

/* Equals go by id. */
static bool was_sent_before(const Deliveries *all, DeliveryId hit, DeliveryId id)
{
    const Nanos sent = delivery_position(all, id, STAGE_SENT);
    const Nanos other =
        delivery_exists(all, hit) ? delivery_position(all, hit, STAGE_SENT) : NANOS_UNKNOWN;
    return other < sent || (other == sent && hit < id);
}

/* The list must be in order of sending. */
static int sent_before(const Call *call)
{
    const Deliveries *all = &object_run(call)->deliveries;
    const Hits *hits = hits_of(call);
    DeliveryId id = DELIVERY_NONE;
    if (!delivery_from_tcl(call->interp, object_run(call), call->words[0], &id))
        return TCL_ERROR;
    if (hits->key != KEY_SENT || hits->decreasing)
        return TCL_OK;
    const GArray *order = listed(call);
    guint low = 0;
    BISECT(low, order->len, middle,
           was_sent_before(all, g_array_index(order, DeliveryId, middle), id));
    return succeed(call->interp, Tcl_NewWideIntObj(low));
}

static const ObjectKind kind;

static void *sort_copy(const Task *task, G_GNUC_UNUSED GError **error)
{
    const Hits *copy = task->request;
    return deliveries_in_order(task->run, matches_set(copy->matches), copy->key, copy->decreasing);
}

static Tcl_Obj *answer_sorted(const Task *task, void *order)
{
    const Hits *copy = task->request;
    const Hits sorted = {matches_ref(copy->matches), copy->key, copy->decreasing, order,
                         matches_version(copy->matches)};
    return object_new(task->interp, &kind, task->loan->lender, g_memdup2(&sorted, sizeof sorted));
}

static int sorted(const Call *call)
{
    static const TaskKind sorting = {sort_copy, answer_sorted, (GDestroyNotify)g_array_unref};
    g_autoptr(Task) task = object_task_new(call, &sorting, sizeof(Hits));
    Hits *copy = task->request;
    copy->matches =
        task_keep(task, matches_freeze(hits_of(call)->matches), (GDestroyNotify)matches_unref);
    return order_from_tcl(call, &copy->key, &copy->decreasing) ? job_submit(g_steal_pointer(&task))
                                                               : TCL_ERROR;
}

/* The script may go on updating the matches, so no other thread may have them. */
static int analyse(const Call *call, const TaskKind *analysis)
{
    Task *task = object_task_new(call, analysis, sizeof(Analysis));
    analysis_fill(task, matches_ref(hits_of(call)->matches), optional_word(call, 0));
    return task_perform(task);
}

static int stats(const Call *call)
{
    return analyse(call, &statistics_analysis);
}

static int series(const Call *call)
{
    return analyse(call, &series_analysis);
}

static int progress(const Call *call)
{
    return succeed(call->interp, Tcl_NewDoubleObj(matches_progress(hits_of(call)->matches)));
}

static const Subcommand subcommands[] = {
    {"before", "id", 1, 1, sent_before},
    {"close", NULL, 0, 0, object_close},
    {"count", NULL, 0, 0, count},
    {"ids", "first count", 2, 2, ids},
    {"index", "id", 1, 1, index_of},
    {"next", "id", 1, 1, next},
    {"previous", "id", 1, 1, previous},
    {"progress", NULL, 0, 0, progress},
    {"rank", "id", 1, 1, rank},
    {"series", "measure", 1, 1, series},
    {"sort", "field ?decreasing?", 1, 2, sort},
    {"sorted", "field ?decreasing?", 1, 2, sorted},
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
