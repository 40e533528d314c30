/* What `runview::stn` returns: a temporal network by itself, with named points. */
#include "bindings/plan_commands.h"

typedef struct {
    Network *network;
    Bounds *bounds;
    Symbols *names; /* a point's symbol is its id plus 1 */
    uint32_t constraints;
} NamedNetwork;

static void named_network_free(void *data)
{
    NamedNetwork *self = data;
    bounds_free(self->bounds);
    network_free(self->network);
    symbols_free(self->names);
    g_free(self);
}

static NamedNetwork *self_of(const Call *call)
{
    return object_thing(call);
}

static Tcl_Obj *name_of(const Call *call, PointId point)
{
    return text_to_tcl(symbols_text(self_of(call)->names, point + 1));
}

static bool point_word(const Call *call, int index, PointId *point)
{
    g_autofree char *name = text_from_tcl(call->words[index]);
    const Symbol symbol = symbols_find(self_of(call)->names, text_of(name));
    if (symbol == SYMBOL_NONE)
        fail(call->interp, "There is no point \"%s\".", name);
    *point = symbol - 1;
    return symbol != SYMBOL_NONE;
}

/* Nothing, and the infinity on that side, leave it open. */
static bool bound_word(const Call *call, int index, Nanos open, Nanos *bound)
{
    const char *word = Tcl_GetString(call->words[index]);
    *bound = open;
    return !*word || g_ascii_strcasecmp(word, nanos_as_number(open).text) == 0 ||
           bounded_nanos_from_tcl(call->interp, call->words[index], bound);
}

static Tcl_Obj *bound_to_tcl(Nanos time)
{
    return value_to_tcl(value_nanos(time == NANOS_FOREVER ? NANOS_UNKNOWN : time));
}

static int point(const Call *call)
{
    NamedNetwork *self = self_of(call);
    for (int i = 0; i < call->count; i++) {
        g_autofree char *name = text_from_tcl(call->words[i]);
        if (symbols_intern(self->names, text_of(name)) <= self->network->points->len)
            return fail(call->interp, "There is a point \"%s\" already.", name);
        network_add_point(self->network);
    }
    return TCL_OK;
}

static int points(const Call *call)
{
    Tcl_Obj *list = result_list(call);
    for (PointId id = 0; id < self_of(call)->network->points->len; id++)
        list_add(list, name_of(call, id));
    return TCL_OK;
}

static int constrain(const Call *call)
{
    NamedNetwork *self = self_of(call);
    PointId from = POINT_ORIGIN;
    PointId to = POINT_ORIGIN;
    Range range = RANGE_ANY;
    if (!point_word(call, 0, &from) || !point_word(call, 1, &to) ||
        !bound_word(call, 2, NANOS_UNKNOWN, &range.low) ||
        !bound_word(call, 3, NANOS_FOREVER, &range.high))
        return TCL_ERROR;
    if (range.low > range.high)
        return fail(call->interp, "The range is empty.");
    network_add_range(self->network, from, to, range, ++self->constraints);
    return succeed(call->interp, Tcl_NewWideIntObj(self->constraints));
}

static int fix(const Call *call)
{
    PointId id = POINT_ORIGIN;
    Nanos time = NANOS_UNKNOWN;
    if (!point_word(call, 0, &id) || !bound_word(call, 1, NANOS_UNKNOWN, &time))
        return TCL_ERROR;
    if (id == POINT_ORIGIN)
        return fail(call->interp, "The origin is always at 0.");
    bounds_fix(self_of(call)->bounds, id, time);
    return TCL_OK;
}

static int now(const Call *call)
{
    Nanos time = NANOS_UNKNOWN;
    if (!bound_word(call, 0, NANOS_UNKNOWN, &time))
        return TCL_ERROR;
    bounds_set_now(self_of(call)->bounds, time);
    return TCL_OK;
}

static int bounds(const Call *call)
{
    PointId id = POINT_ORIGIN;
    if (!point_word(call, 0, &id))
        return TCL_ERROR;
    Tcl_Obj *pair = result_list(call);
    list_add(pair, bound_to_tcl(bounds_earliest(self_of(call)->bounds, id)));
    list_add(pair, bound_to_tcl(bounds_latest(self_of(call)->bounds, id)));
    return TCL_OK;
}

static Tcl_Obj *limit_to_tcl(const Call *call, LimitId id)
{
    const Limit *limit = network_limit(self_of(call)->network, id);
    Tcl_Obj *dict = Tcl_NewDictObj();
    dict_put(dict, "constraint", Tcl_NewWideIntObj(limit->label));
    dict_put(dict, "from", name_of(call, limit_p(limit)));
    dict_put(dict, "to", name_of(call, limit_q(limit)));
    dict_put(dict, "most", Tcl_NewWideIntObj(limit->most));
    return dict;
}

static Tcl_Obj *chain_to_tcl(const Call *call, PointId id, Side side)
{
    const NamedNetwork *self = self_of(call);
    Tcl_Obj *chain = Tcl_NewListObj(0, NULL);
    for (LimitId reason; (reason = bounds_reason(self->bounds, id, side)) != LIMIT_NONE;
         id = network_limit(self->network, reason)->bounded[side_opposite(side)])
        list_add(chain, limit_to_tcl(call, reason));
    const Nanos time =
        side == SIDE_EARLIEST ? bounds_earliest(self->bounds, id) : bounds_latest(self->bounds, id);
    const char *free_basis = time == NANOS_UNKNOWN || time == NANOS_FOREVER ? "unbounded" : "now";
    Tcl_Obj *dict = Tcl_NewDictObj();
    dict_put(dict, "chain", chain);
    dict_put(dict, "source", name_of(call, id));
    dict_put(dict, "basis",
             string_to_tcl(bounds_fixed(self->bounds, id) != NANOS_UNKNOWN ? "fixed" : free_basis));
    dict_put(dict, "time", bound_to_tcl(time));
    return dict;
}

static int explain(const Call *call)
{
    static const char *const sides[] = {
        [SIDE_EARLIEST] = "earliest", [SIDE_LATEST] = "latest", NULL};
    PointId id = POINT_ORIGIN;
    int side = SIDE_EARLIEST;
    if (!point_word(call, 0, &id) ||
        (call->count > 1 && Tcl_GetIndexFromObj(call->interp, call->words[1], sides, "bound",
                                                TCL_EXACT, &side) != TCL_OK))
        return TCL_ERROR;
    return succeed(call->interp, chain_to_tcl(call, id, (Side)side));
}

static Tcl_Obj *add_violation(const Call *call, Tcl_Obj *list, LimitId id, ViolationKind kind,
                              Nanos by)
{
    Tcl_Obj *dict = limit_to_tcl(call, id);
    dict_put(dict, "kind", string_to_tcl(violation_kind_name(kind)));
    dict_put(dict, "by", Tcl_NewWideIntObj(by));
    list_add(list, dict);
    return dict;
}

static int violations(const Call *call)
{
    const NamedNetwork *self = self_of(call);
    g_autoptr(GArray) breaches = bounds_breaches(self->bounds);
    Tcl_Obj *list = result_list(call);
    for (guint i = 0; i < self->network->contradictions->len; i++) {
        const Contradiction *found =
            &g_array_index(self->network->contradictions, Contradiction, i);
        Tcl_Obj *cycle = Tcl_NewListObj(0, NULL);
        for (guint j = 0; j < found->cycle->len; j++)
            list_add(cycle, limit_to_tcl(call, g_array_index(found->cycle, LimitId, j)));
        dict_put(add_violation(call, list, g_array_index(found->cycle, LimitId, 0),
                               VIOLATION_INCONSISTENT, found->by),
                 "cycle", cycle);
    }
    for (guint i = 0; i < breaches->len; i++) {
        const Breach *breach = &g_array_index(breaches, Breach, i);
        add_violation(call, list, breach->limit,
                      breach->violated ? VIOLATION_VIOLATED : VIOLATION_PROJECTED, breach->by);
    }
    return TCL_OK;
}

static const Subcommand subcommands[] = {
    {"bounds", "point", 1, 1, bounds},
    {"close", NULL, 0, 0, object_close},
    {"constrain", "from to low high", 4, 4, constrain},
    {"explain", "point ?earliest|latest?", 1, 2, explain},
    {"fix", "point time", 2, 2, fix},
    {"now", "time", 1, 1, now},
    {"point", "name ?name ...?", 1, -1, point},
    {"points", NULL, 0, 0, points},
    {"violations", NULL, 0, 0, violations},
    {0},
};

static const ObjectKind kind = {"stn", subcommands, named_network_free};

int network_object_create(void *unused, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    (void)unused;
    if (objc != 1) {
        Tcl_WrongNumArgs(interp, 1, objv, NULL);
        return TCL_ERROR;
    }
    NamedNetwork *self = g_new(NamedNetwork, 1);
    *self = (NamedNetwork){.network = network_new(), .names = symbols_new(NULL)};
    self->bounds = bounds_new(self->network);
    symbols_intern(self->names, text_of("origin"));
    return succeed(interp, object_new(interp, &kind, NULL, self));
}
