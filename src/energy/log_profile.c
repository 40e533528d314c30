#include "energy/log_profile.h"

#include "base/error.h"
#include "base/text_prefix.h"
#include "model/delivery_text.h"
#include "query/payload.h"

#include <math.h>

enum { INVOCATION_LIMIT = 2000, PAYLOAD_FIELD_LIMIT = 32, VALUE_LENGTH_LIMIT = 200 };

typedef struct {
    Function *function;
    double squares, longest;
    DeliveryId slowest;
    GArray *sample; /* of DeliveryId */
} Handler;

typedef struct {
    double nested, blocked;
} Pauses;

typedef struct {
    const Run *run;
    Profile *profile;
    GHashTable *handlers; /* by Function */
    Handler **by_route;
    Pauses *pauses; /* by id */
    GRand *random;
} Tabulation;

static void handler_free(void *handler)
{
    g_array_unref(((Handler *)handler)->sample);
    g_free(handler);
}

static bool is_message(const Run *run, const Route *route)
{
    const char *kind = run_text(run, route->kind).bytes;
    return !g_str_equal(kind, "slice") && !g_str_equal(kind, "span");
}

static Handler *handler_of(const Tabulation *table, DeliveryId id)
{
    const Run *run = table->run;
    Handler **handler = &table->by_route[delivery_route(&run->deliveries, id)];
    if (*handler)
        return *handler;
    const Route *route = run_route(run, id);
    const char *name = run_text(run, route->name).bytes;
    /* A slice is the same code on whichever thread it runs. */
    const bool by_module = is_message(run, route) && route->to != SYMBOL_NONE;
    Function *function = profile_function(
        table->profile, by_module ? intern_printf("%s at %s", name, run_text(run, route->to).bytes)
                                  : g_intern_string(name));
    *handler = g_hash_table_lookup(table->handlers, function);
    if (!*handler) {
        *handler = g_memdup2(&(Handler){.function = function, .slowest = id}, sizeof(Handler));
        (*handler)->sample = g_array_new(FALSE, FALSE, sizeof(DeliveryId));
        g_hash_table_insert(table->handlers, function, *handler);
    }
    return *handler;
}

static double seconds_from(const Run *run, DeliveryId id, Stage stage)
{
    const Nanos elapsed = run_elapsed(run, id, stage, STAGE_ENDED);
    return (double)MAX(elapsed, 0) / NANOS_SECOND;
}

/* A handler waits for its queries, and a span for the spans that it starts elsewhere. */
static void note_pauses(const Tabulation *table, DeliveryId id)
{
    const Run *run = table->run;
    const Route *route = run_route(run, id);
    const DeliveryId enclosing = delivery_enclosing(&run->deliveries, id);
    if (enclosing != DELIVERY_NONE)
        table->pauses[enclosing].nested += seconds_from(run, id, STAGE_STARTED);
    else if (route->expects_reply || g_str_equal(run_text(run, route->kind).bytes, "span"))
        table->pauses[delivery_parent(&run->deliveries, id)].blocked +=
            seconds_from(run, id, STAGE_SENT);
}

static Costs costs_of(const Tabulation *table, DeliveryId id)
{
    const Route *route = run_route(table->run, id);
    const Pauses pauses = table->pauses[id];
    const double own = MAX(seconds_from(table->run, id, STAGE_STARTED) - pauses.nested, 0);
    Costs costs = {0};
    costs.of[COST_BLOCKED] = route->in_background ? own : MIN(pauses.blocked, own);
    costs.of[COST_BUSY] = own - costs.of[COST_BLOCKED];
    costs.of[COST_MESSAGE] = is_message(table->run, route);
    return costs;
}

static void count_caller(const Tabulation *table, DeliveryId id, Function *function)
{
    const Run *run = table->run;
    const DeliveryId parent = delivery_parent(&run->deliveries, id);
    const DeliveryId caller = parent ? parent : delivery_enclosing(&run->deliveries, id);
    const char *name = caller ? handler_of(table, caller)->function->name
                              : g_intern_string(run_text(run, run_route(run, id)->from).bytes);
    if (*name)
        shares_add(function->shares[BREAKDOWN_CALLERS], name, "", 1);
}

static void count_delivery(const Tabulation *table, DeliveryId id)
{
    Handler *handler = handler_of(table, id);
    const Costs costs = costs_of(table, id);
    const double busy = costs.of[COST_BUSY];
    costs_add(&handler->function->costs, &costs, 1);
    handler->function->calls++;
    handler->squares += busy * busy;
    if (busy > handler->longest) {
        handler->longest = busy;
        handler->slowest = id;
    }
    count_caller(table, id, handler->function);
    if (run_elapsed(table->run, id, STAGE_STARTED, STAGE_ENDED) == NANOS_UNKNOWN)
        return;
    /* A reservoir, since every nth call could fall in step with the payloads. */
    const double slot = g_rand_double(table->random) * handler->function->calls;
    if (handler->sample->len < INVOCATION_LIMIT)
        g_array_append_val(handler->sample, id);
    else if (slot < INVOCATION_LIMIT)
        g_array_index(handler->sample, DeliveryId, (guint)slot) = id;
}

static GStrv fields_of(const Run *run, DeliveryId id, GError **error)
{
    g_autoptr(GString) payload = g_string_new(NULL);
    if (!delivery_text_read_data(run, run->lines, id, payload, error))
        return NULL;
    g_autoptr(GArray) fields = g_array_new(FALSE, FALSE, sizeof(PayloadField));
    payload_list_fields(text_of_string(payload), PAYLOAD_FIELD_LIMIT, fields);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (guint i = 0; i < fields->len; i++) {
        const PayloadField *field = &g_array_index(fields, PayloadField, i);
        if (!field->is_leaf)
            continue;
        g_autofree char *name = field_path_caption(field->path, run, run_route(run, id)->name);
        g_autofree char *value =
            g_strndup(field->value.bytes, text_prefix(field->value, VALUE_LENGTH_LIMIT).length);
        g_strv_builder_add(words, name);
        g_strv_builder_add(words, value);
    }
    return g_strv_builder_end(words);
}

static bool finish_function(const Tabulation *table, Function *function, const char *path,
                            GError **error)
{
    const Handler *handler = g_hash_table_lookup(table->handlers, function);
    const double busy = function->costs.of[COST_BUSY];
    const LineNumber line = delivery_line(&table->run->deliveries, handler->slowest, STAGE_SENT);
    function->busy_variance = MAX(handler->squares - busy * busy / MAX(function->calls, 1), 0);
    function->place = intern_printf("%s:%u", path, line);
    for (guint i = 0; i < handler->sample->len; i++) {
        const DeliveryId id = g_array_index(handler->sample, DeliveryId, i);
        const Invocation invocation = {costs_of(table, id).of[COST_BUSY],
                                       fields_of(table->run, id, error)};
        if (!invocation.fields)
            return false;
        g_array_append_val(function->invocations, invocation);
    }
    return true;
}

/* The length is that of the sending, since a backlog is worked off after it. */
static void note_capture(Profile *profile, const Run *run)
{
    for (guint i = 0; i < run->sources->len; i++)
        profile->unread_lines += run_source(run, (SourceId)i)->unread_lines;
    if (run->axis != AXIS_TIME)
        return;
    double first = INFINITY;
    double last = -INFINITY;
    FOR_EACH_DELIVERY (id, &run->deliveries) {
        const Nanos sent = run_time(run, id, STAGE_SENT);
        const Nanos time = sent != NANOS_UNKNOWN ? sent : run_time(run, id, STAGE_STARTED);
        if (time != NANOS_UNKNOWN && run_lists(run, id)) {
            first = fmin(first, (double)time);
            last = fmax(last, (double)time);
        }
    }
    profile->seconds = fmax(last - first, 0) / NANOS_SECOND;
    profile->tick = (double)run_tick(run) / NANOS_SECOND;
}

Profile *log_profile(const Run *run, const char *path, GError **error)
{
    if (run_listed_count(run) == 0) {
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FORMAT,
                    "%s holds no handlers or slices to estimate.", path);
        return NULL;
    }
    g_autoptr(Profile) profile = profile_new(PROFILE_METHOD_LOG);
    g_autoptr(GHashTable) handlers = g_hash_table_new_full(NULL, NULL, NULL, handler_free);
    g_autofree Handler **by_route = g_new0(Handler *, run->routes->len);
    g_autofree Pauses *pauses = g_new0(Pauses, run->deliveries.count + 1);
    g_autoptr(GRand) random = g_rand_new_with_seed(0);
    const Tabulation table = {run, profile, handlers, by_route, pauses, random};
    bool failed = false;
    FOR_EACH_DELIVERY (id, &run->deliveries)
        note_pauses(&table, id);
    FOR_EACH_DELIVERY (id, &run->deliveries) {
        if (!run_lists(run, id))
            continue;
        count_delivery(&table, id);
        const Outcome outcome = delivery_outcome(&run->deliveries, id);
        failed |= outcome == OUTCOME_FAILED || outcome == OUTCOME_LOST;
    }
    note_capture(profile, run);
    profile->outcome = g_intern_string(failed ? "failures" : "no failures");
    for (guint i = 0; i < profile->functions->len; i++) {
        if (!finish_function(&table, profile->functions->pdata[i], path, error))
            return NULL;
    }
    return g_steal_pointer(&profile);
}
