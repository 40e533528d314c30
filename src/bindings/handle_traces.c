/* A handle's subcommands for causes, order and the age of data. docs/tcl.md describes them. */
#include "bindings/handle.h"

#include "bindings/results.h"
#include "model/delivery_text.h"
#include "report/records.h"
#include "report/traces.h"

typedef struct {
    DeliveryId id;
    Direction direction;
    bool happened_before;
} TraceRequest;

static bool parse_trace(const Call *call, TraceRequest *request)
{
    enum { OPTION_LINE, OPTION_ID, OPTION_FORWARD, OPTION_ORDER };
    static const char *const names[] = {"-line", "-id", "-forward", "-happened-before", NULL};
    g_autoptr(GError) error = NULL;
    for (int i = 0; i < call->count && !error; i++) {
        int option = OPTION_ID;
        const bool is_option = *Tcl_GetString(call->words[i]) == '-';
        if (is_option && Tcl_GetIndexFromObj(call->interp, call->words[i], names, "option",
                                             TCL_EXACT, &option) != TCL_OK)
            return false;
        request->direction = option == OPTION_FORWARD ? DIRECTION_FORWARD : request->direction;
        request->happened_before |= option == OPTION_ORDER;
        if (option >= OPTION_FORWARD || (i += is_option) == call->count)
            continue;
        g_autofree char *place = path_from_tcl(call->words[i]);
        if (option == OPTION_LINE)
            request->id = delivery_text_find(handle_run(call), place, &error);
        else if (!delivery_from_tcl(call->interp, handle_run(call), call->words[i], &request->id))
            return false;
    }
    if (request->id == DELIVERY_NONE)
        fail(call->interp, "%s",
             error ? error->message : "Give a delivery's id, or -line and a line.");
    return request->id != DELIVERY_NONE;
}

int handle_trace(const Call *call)
{
    const Run *run = handle_run(call);
    TraceRequest request = {.direction = DIRECTION_BACK};
    if (!parse_trace(call, &request))
        return TCL_ERROR;
    g_auto(Trace) trace = trace_new(run, request.id, request.direction, request.happened_before);
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) payload = g_string_new(NULL);
    Tcl_Obj *list = result_list(call);
    RecordConverter converter = {0};
    for (guint i = 0; i < trace.hops->len; i++) {
        const Hop hop = *hop_at(trace.hops, i);
        Record record;
        if (!delivery_record(run, hop.id, payload, &record, &error))
            return fail_with(call->interp, error);
        record_add_hop(&record, run, &trace, hop);
        list_add(list, record_converter_next(&converter, &record));
    }
    return TCL_OK;
}

static void add_hop(Tcl_Obj *list, Hop hop)
{
    list_add(list, Tcl_NewWideIntObj(hop.id));
    list_add(list, Tcl_NewWideIntObj(hop.depth));
}

/* Of a long chain, the origin and the nearest causes say the most. */
int handle_flow(const Call *call)
{
    const Run *run = handle_run(call);
    DeliveryId id = DELIVERY_NONE;
    uint32_t limit = 0;
    if (!delivery_and_limit(call, &id, &limit))
        return TCL_ERROR;
    g_autoptr(GArray) causes = flow_causes(run, id);
    g_autoptr(GArray) effects = flow_effects(run, id, G_MAXUINT);
    Tcl_Obj *dict = Tcl_NewDictObj();
    dict_put(dict, "cause_count", Tcl_NewWideIntObj(causes->len - 1));
    dict_put(dict, "effect_count", Tcl_NewWideIntObj(effects->len - 1));
    Tcl_Obj *before = Tcl_NewListObj(0, NULL);
    for (guint i = 0; i + 1 < causes->len; i = MAX(i + 1, causes->len - MIN(limit, causes->len)))
        add_hop(before, *hop_at(causes, i));
    g_autoptr(GArray) outline =
        flow_as_outline(run, g_array_set_size(effects, MIN(effects->len, limit + 1)));
    Tcl_Obj *after = Tcl_NewListObj(0, NULL);
    for (guint i = 1; i < outline->len; i++)
        add_hop(after, *hop_at(outline, i));
    dict_put(dict, "causes", before);
    dict_put(dict, "effects", after);
    return succeed(call->interp, dict);
}

typedef struct {
    DeliveryId id, other;
    CausalOrder order; /* found */
    Clocks *clocks;    /* to be replaced */
    char *field;
} Question;

/* NULL, with an error in the interpreter, if the call's first word is no delivery. */
static Task *question_new(const Call *call, const TaskKind *kind)
{
    g_autoptr(Task) task = handle_task_new(call, kind, sizeof(Question));
    Question *question = task->request;
    return delivery_from_tcl(call->interp, task->run, call->words[0], &question->id)
               ? g_steal_pointer(&task)
               : NULL;
}

static void *find_order(const Task *task, G_GNUC_UNUSED GError **error)
{
    Question *question = task->request;
    question->order = causal_order(task->run, question->id, question->other);
    return &question->order;
}

static Tcl_Obj *answer_order(G_GNUC_UNUSED const Task *task, void *order)
{
    return string_to_tcl(causal_order_name(*(CausalOrder *)order));
}

int handle_order(const Call *call)
{
    static const TaskKind kind = {find_order, answer_order, NULL};
    g_autoptr(Task) task = question_new(call, &kind);
    return task && delivery_from_tcl(call->interp, task->run, call->words[1],
                                     &((Question *)task->request)->other)
               ? job_submit(g_steal_pointer(&task))
               : TCL_ERROR;
}

static void clocks_clear(void *clocks)
{
    g_free(((Clocks *)clocks)->by_delivery);
}

void clocks_unref(Clocks *clocks)
{
    g_rc_box_release_full(clocks, clocks_clear);
}

/* A delivery's clock is settled once it has started, so the clocks are kept for those that had. */
static bool clocks_tell(const Clocks *clocks, const Run *run, DeliveryId id)
{
    const LineNumber started = delivery_line(&run->deliveries, id, STAGE_STARTED);
    return clocks->by_delivery && clocks->forgotten == run->deliveries.forgotten &&
           (clocks->lines == log_text_line_count(run->text) ||
            (started != LINE_NONE && started <= clocks->lines && run->in_time_order));
}

static Tcl_Obj *clock_to_tcl(const Clocks *clocks, DeliveryId id)
{
    return value_to_tcl(id <= clocks->count
                            ? value_count(clocks->by_delivery[id - clocks->forgotten])
                            : value_unknown());
}

static void *find_clocks(const Task *task, G_GNUC_UNUSED GError **error)
{
    return lamport_clocks(task->run);
}

static Tcl_Obj *answer_clock(const Task *task, void *by_delivery)
{
    const Question *question = task->request;
    const Deliveries *all = &task->run->deliveries;
    clocks_clear(question->clocks);
    *question->clocks =
        (Clocks){by_delivery, all->forgotten, all->count, log_text_line_count(task->run->text)};
    return clock_to_tcl(question->clocks, question->id);
}

int handle_clock(const Call *call)
{
    static const TaskKind kind = {find_clocks, answer_clock, g_free};
    Handle *handle = call->self;
    g_autoptr(Task) task = question_new(call, &kind);
    if (!task)
        return TCL_ERROR;
    Question *question = task->request;
    if (!handle->clocks)
        handle->clocks = g_rc_box_new0(Clocks);
    if (clocks_tell(handle->clocks, task->run, question->id))
        return succeed(call->interp, clock_to_tcl(handle->clocks, question->id));
    question->clocks =
        task_keep(task, g_rc_box_acquire(handle->clocks), (GDestroyNotify)clocks_unref);
    return job_submit(g_steal_pointer(&task));
}

static void cones_free(void *data)
{
    Cones *cones = data;
    cone_free(cones->past);
    cone_free(cones->future);
    g_free(cones);
}

static void *find_cones(const Task *task, G_GNUC_UNUSED GError **error)
{
    const DeliveryId id = ((const Question *)task->request)->id;
    Cones *cones = g_new(Cones, 1);
    cones->past = cone_new(task->run, id, DIRECTION_BACK);
    cones->future = cone_new(task->run, id, DIRECTION_FORWARD);
    return cones;
}

static const Subcommand cones_subcommands[] = {{"close", NULL, 0, 0, object_close}, {0}};
const ObjectKind cones_kind = {"cones", cones_subcommands, cones_free};

static Tcl_Obj *answer_cones(const Task *task, void *cones)
{
    return object_new(task->interp, &cones_kind, task->loan->lender, cones);
}

int handle_cones(const Call *call)
{
    static const TaskKind kind = {find_cones, answer_cones, cones_free};
    Task *task = question_new(call, &kind);
    return task ? job_submit(task) : TCL_ERROR;
}

typedef struct {
    GArray *carriers;
    Series *ages;
} Lineage;

static void lineage_free(void *data)
{
    Lineage *lineage = data;
    g_array_unref(lineage->carriers);
    g_clear_pointer(&lineage->ages, series_free);
    g_free(lineage);
}

static void *find_lineage(const Task *task, GError **error)
{
    const Question *question = task->request;
    GArray *carriers = lineage_trace(task->run, question->id, question->field, error);
    return carriers ? g_memdup2(&(Lineage){carriers, series_of_ages(task->run, carriers)},
                                sizeof(Lineage))
                    : NULL;
}

static Tcl_Obj *answer_lineage(const Task *task, void *product)
{
    const Run *run = task->run;
    Lineage *lineage = product;
    const GArray *carriers = lineage->carriers;
    g_autoptr(GString) payload = g_string_new(NULL);
    g_autoptr(GString) caption = g_string_new(NULL);
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    for (guint i = carriers->len; i-- > 0;) {
        Record record;
        delivery_record(run, g_array_index(carriers, Carrier, i).id, payload, &record, NULL);
        record_add_carrier(&record, run, carriers, i, caption);
        list_add(list, record_to_tcl(&record));
    }
    g_autofree char *words = lineage_in_words(run, carriers, lineage->ages);
    Tcl_Obj *dict = Tcl_NewDictObj();
    dict_put(dict, "text", string_to_tcl(words));
    dict_put(dict, "carriers", list);
    dict_put(dict, "ages", answer_series(task, g_steal_pointer(&lineage->ages)));
    lineage_free(lineage);
    return dict;
}

int handle_lineage(const Call *call)
{
    static const TaskKind kind = {find_lineage, answer_lineage, lineage_free};
    Task *task = question_new(call, &kind);
    if (!task)
        return TCL_ERROR;
    ((Question *)task->request)->field =
        task_keep(task, call->count > 1 ? text_from_tcl(call->words[1]) : g_strdup("any"), g_free);
    return job_submit(task);
}
