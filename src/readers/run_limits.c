#include "readers/run_limits.h"

#include "base/error.h"
#include "base/input_limits.h"

void run_limits_clear(RunLimits *limits)
{
    g_clear_pointer(&limits->modules, g_hash_table_unref);
}

static void add_module(const RunLimits *limits, Symbol module)
{
    if (module != SYMBOL_NONE)
        g_hash_table_add(limits->modules, GUINT_TO_POINTER(module));
}

static void count_what_is_new(RunLimits *limits, const Run *run)
{
    if (!limits->modules)
        limits->modules = g_hash_table_new(NULL, NULL);
    while (limits->counted_names < symbols_count(run->symbols))
        limits->name_bytes += run_text(run, ++limits->counted_names).length;
    for (; limits->counted_routes < run->routes->len; limits->counted_routes++) {
        const Route *route = &g_array_index(run->routes, Route, limits->counted_routes);
        add_module(limits, route->from);
        add_module(limits, route->to);
    }
}

bool run_limits_check(RunLimits *limits, const Run *run, const char *log, GError **error)
{
    enum { MEBIBYTE = 1024 * 1024 };
    count_what_is_new(limits, run);
    const struct {
        uint64_t count, limit;
        const char *unit;
    } measures[] = {
        {log_text_line_count(run->text), LINE_LIMIT, "lines"},
        {run->deliveries.count, DELIVERY_LIMIT, "deliveries"},
        {g_hash_table_size(limits->modules), MODULE_LIMIT, "modules"},
        {limits->counted_names, NAME_LIMIT, "different names"},
        {(limits->name_bytes + MEBIBYTE - 1) / MEBIBYTE, NAME_BYTES_LIMIT / MEBIBYTE,
         "MiB of names"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(measures); i++) {
        if (measures[i].count > measures[i].limit) {
            g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_LIMIT,
                        "%s takes the run past the limit of %s %s.", log,
                        count_as_caption(measures[i].limit).text, measures[i].unit);
            return false;
        }
    }
    return true;
}
