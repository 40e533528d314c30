#include "model/snapshot.h"

static void append_all(GArray *to, const GArray *from)
{
    g_array_append_vals(to, from->data, from->len);
}

Run *run_snapshot(const Run *run)
{
    Run *copy = run_new();
    copy->axis = run->axis;
    copy->clock = run->clock;
    copy->midnight = run->midnight;
    copy->deliveries = deliveries_copy(&run->deliveries);
    copy->counts_steps = run->counts_steps;
    copy->asked = run->asked;
    copy->first_time = run->first_time;
    copy->extent = run->extent;
    copy->first_day = run->first_day;
    copy->zone_kind = run->zone_kind;
    copy->zone = run->zone;
    copy->in_time_order = run->in_time_order;
    append_all(copy->module_events, run->module_events);
    append_all(copy->sources, run->sources);
    append_all(copy->routes, run->routes);
    append_all(copy->remarks, run->remarks);
    for (Symbol symbol = 1; symbol <= symbols_count(run->symbols); symbol++)
        symbols_intern(copy->symbols, run_text(run, symbol));
    return copy;
}
