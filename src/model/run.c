#include "model/run.h"

#include "model/plan.h"

#include <inttypes.h>

enum { CACHED_PAGES = 256 };

static const Interval empty_extent = {NANOS_FOREVER, NANOS_UNKNOWN};

Run *run_new(void)
{
    Run *run = g_new(Run, 1);
    *run = (Run){
        .symbols = symbols_new(NULL),
        .text = log_text_new(),
        .sources = g_array_new(FALSE, FALSE, sizeof(Source)),
        .routes = g_array_new(FALSE, FALSE, sizeof(Route)),
        .route_ids = symbols_new(NULL),
        .module_events = g_array_new(FALSE, FALSE, sizeof(ModuleEvent)),
        .remarks = g_array_new(FALSE, FALSE, sizeof(Remark)),
        .warnings = g_ptr_array_new_with_free_func(g_free),
        .listed_mistakes = g_array_new(FALSE, FALSE, sizeof(ListedMistake)),
        .setting_lines = g_array_new(FALSE, FALSE, sizeof(LineNumber)),
        .field_names =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_strfreev),
        .extent = empty_extent,
        .asked = {NANOS_UNKNOWN, NANOS_FOREVER},
        .in_time_order = true,
    };
    run->lines = line_reader_new(run->text, CACHED_PAGES);
    return run;
}

void run_free(Run *run)
{
    deliveries_clear(&run->deliveries);
    g_clear_pointer(&run->plan, plan_free);
    symbols_free(run->symbols);
    line_reader_free(run->lines);
    log_text_free(run->text);
    g_array_unref(run->listed_mistakes);
    g_array_unref(run->setting_lines);
    g_hash_table_unref(run->field_names);
    g_array_unref(run->sources);
    g_array_unref(run->routes);
    symbols_free(run->route_ids);
    g_array_unref(run->module_events);
    g_array_unref(run->remarks);
    g_ptr_array_unref(run->warnings);
    g_free(run);
}

Nanos run_time(const Run *run, DeliveryId id, Stage stage)
{
    if (!delivery_is_timed(&run->deliveries, id, stage))
        return NANOS_UNKNOWN;
    return source_time(run_source(run, run_route(run, id)->source),
                       delivery_position(&run->deliveries, id, stage));
}

Nanos run_elapsed(const Run *run, DeliveryId id, Stage from, Stage to)
{
    const Nanos start = run_time(run, id, from);
    const Nanos end = run_time(run, id, to);
    return start == NANOS_UNKNOWN || end == NANOS_UNKNOWN ? NANOS_UNKNOWN : end - start;
}

Nanos run_queued(const Run *run, DeliveryId id)
{
    const bool started = delivery_position(&run->deliveries, id, STAGE_STARTED) != NANOS_UNKNOWN;
    return run_elapsed(run, id, STAGE_SENT, started ? STAGE_STARTED : STAGE_ENDED);
}

bool run_queued_is_inferred(const Run *run, DeliveryId id)
{
    const bool started = delivery_position(&run->deliveries, id, STAGE_STARTED) != NANOS_UNKNOWN;
    return (delivery_inferred(&run->deliveries, id) &
            (INFERRED_SENT | (started ? INFERRED_STARTED : INFERRED_ENDED))) != 0;
}

bool run_took_is_inferred(const Run *run, DeliveryId id)
{
    return (delivery_inferred(&run->deliveries, id) & (INFERRED_STARTED | INFERRED_ENDED)) != 0;
}

const Source *run_main_source(const Run *run)
{
    for (SourceId source = 0; source < run->sources->len; source++) {
        if (!run_source(run, source)->holds_plan)
            return run_source(run, source);
    }
    return run_source(run, 0);
}

Nanos run_tick(const Run *run)
{
    if (run_is_only_plan(run))
        return run->plan->resolution;
    if (run->axis != AXIS_TIME)
        return ORDER_STEP;
    Nanos finest = NANOS_SECOND;
    for (SourceId source = 0; source < run->sources->len; source++) {
        if (run_source(run, source)->holds_plan)
            continue;
        finest = MIN(finest, run_source(run, source)->tick);
        while (run_source(run, source)->offset % finest != 0)
            finest /= 10;
    }
    return finest;
}

uint32_t run_listed_count(const Run *run)
{
    uint32_t count = deliveries_kept(&run->deliveries);
    FOR_EACH_DELIVERY (id, &run->deliveries) {
        if (!run_lists(run, id))
            count--;
        else if ((run->in_time_order && run_lists(run, run->deliveries.count)) ||
                 run->asked.start == NANOS_UNKNOWN)
            break;
    }
    return count;
}

Nanos run_duration(const Run *run)
{
    const Interval period = run_period(run);
    if (run->axis != AXIS_TIME || period.start > period.end)
        return NANOS_UNKNOWN;
    const Nanos tick = run_tick(run);
    return nanos_floor(period.end, tick) - nanos_floor(period.start, tick);
}

Caption run_day_caption(const Run *run)
{
    Caption caption = {{0}};
    if (run->clock != TIMES_EPOCH)
        return caption;
    g_autoptr(GTimeZone) zone = g_time_zone_new_offset((gint32)(run->zone / NANOS_SECOND));
    g_autoptr(GDateTime) instant = g_date_time_new_from_unix_utc(run->midnight / NANOS_SECOND);
    g_autoptr(GDateTime) day = g_date_time_to_timezone(instant, zone);
    g_autofree char *words = g_date_time_format(day, run->zone == 0 ? "%F UTC" : "%F UTC%:z");
    g_strlcpy(caption.text, words, sizeof caption.text);
    return caption;
}

Nanos run_wall_time(const Run *run, Nanos position)
{
    const Nanos change = run->zone_kind == ZONE_LOCAL
                             ? timestamp_zone(timestamp_of_date(position, 0)) - run->zone
                             : 0;
    return position - run->midnight + change;
}

Nanos run_wall_position(const Run *run, Nanos wall_time)
{
    const Nanos position = run->midnight + wall_time;
    return run->zone_kind == ZONE_LOCAL ? timestamp_of_local(position + run->zone).time : position;
}

Caption run_position_caption(const Run *run, Nanos position, Nanos precision)
{
    if (run->axis == AXIS_TIME && run->clock == TIMES_ELAPSED)
        return nanos_as_elapsed(position, MAX(precision, run_tick(run)));
    if (run_is_only_plan(run))
        return plan_time_caption(nanos_floor(position, MAX(precision, run_tick(run))));
    if (run->axis == AXIS_TIME)
        return nanos_as_clock(run_wall_time(run, position), MAX(precision, run_tick(run)));
    const Nanos line = position / ORDER_STEP;
    Caption caption = {{0}};
    if (run->counts_steps && line >= 1)
        g_snprintf(caption.text, sizeof caption.text, "step %" PRId64, line);
    else if (line >= 1 && line <= log_text_line_count(run->text))
        g_snprintf(caption.text, sizeof caption.text, "line %" PRIu32,
                   log_text_place(run->text, (LineNumber)line).line);
    return caption;
}

SourceId run_add_source(Run *run, const char *name, int descriptor, Source source)
{
    g_array_append_val(run->sources, source);
    return log_text_add_source(run->text, name, descriptor);
}

RouteId run_route_id(Run *run, const Route *route)
{
    const RouteId id =
        symbols_intern(run->route_ids, (Text){(const char *)route, sizeof *route}) - 1;
    if (id == run->routes->len)
        g_array_append_vals(run->routes, route, 1);
    return id;
}

DeliveryId run_add_delivery(Run *run, const Route *route, Moment sent, DeliveryId parent,
                            DeliveryId send)
{
    return run_add_routed_delivery(run, run_route_id(run, route), sent, parent, send);
}

DeliveryId run_add_routed_delivery(Run *run, RouteId route, Moment sent, DeliveryId parent,
                                   DeliveryId send)
{
    Deliveries *all = &run->deliveries;
    const DeliveryId id = deliveries_add(all, route, parent, send);
    deliveries_set_stage(all, id, STAGE_SENT, sent);
    if (id - 1 > all->forgotten && sent.position < delivery_position(all, id - 1, STAGE_SENT))
        run->in_time_order = false;
    return id;
}

void run_set_stage(Run *run, DeliveryId id, Stage stage, Moment moment)
{
    if (id <= run->deliveries.forgotten)
        return;
    if (delivery_position(&run->deliveries, id, stage) != NANOS_UNKNOWN)
        run->revision++;
    deliveries_set_stage(&run->deliveries, id, stage, moment);
}

void run_set_receiver(Run *run, DeliveryId id, Symbol module, bool inferred)
{
    if (id <= run->deliveries.forgotten)
        return;
    deliveries_unmark_inferred(&run->deliveries, id, INFERRED_TO);
    deliveries_mark_inferred(&run->deliveries, id, inferred ? INFERRED_TO : INFERRED_NOTHING);
    Route route = *run_route(run, id);
    if (route.to == module)
        return;
    route.to = module;
    deliveries_set_route(&run->deliveries, id, run_route_id(run, &route));
    run->revision++;
}

void run_rename_module(Run *run, Symbol old_name, Symbol new_name, SourceId source,
                       DeliveryId first)
{
    Deliveries *all = &run->deliveries;
    for (DeliveryId id = MAX(first, all->forgotten + 1); id <= all->count; id++) {
        Route route = *run_route(run, id);
        if ((route.from != old_name && route.to != old_name) ||
            run_source(run, route.source)->first_piece != run_source(run, source)->first_piece)
            continue;
        route.from = route.from == old_name ? new_name : route.from;
        route.to = route.to == old_name ? new_name : route.to;
        deliveries_set_route(all, id, run_route_id(run, &route));
    }
    run->revision++;
    run->renamings++;
}

void run_extend(Run *run, Nanos position)
{
    run->extent.start = MIN(run->extent.start, position);
    run->extent.end = MAX(run->extent.end, position);
}

void run_adopt_clock(Run *run, Nanos first_time)
{
    Deliveries *all = &run->deliveries;
    FOR_EACH_DELIVERY (id, all) {
        for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
            if (delivery_position(all, id, stage) != NANOS_UNKNOWN)
                deliveries_set_stage(all, id, stage,
                                     (Moment){first_time, delivery_line(all, id, stage),
                                              delivery_is_timed(all, id, stage)});
        }
    }
    for (guint i = 0; i < run->module_events->len; i++)
        g_array_index(run->module_events, ModuleEvent, i).position = NANOS_UNKNOWN;
    run->extent = empty_extent;
    run->axis = AXIS_TIME;
    run->first_time = first_time;
    run->revision++;
}

void run_forget(Run *run, Nanos sent_before, uint32_t least)
{
    Deliveries *all = &run->deliveries;
    DeliveryId last = all->forgotten;
    FOR_EACH_DELIVERY (id, all) {
        const Nanos sent = delivery_position(all, id, STAGE_SENT);
        const bool over =
            delivery_is_over(all, id) && delivery_position(all, id, STAGE_ENDED) < run->asked.start;
        if (over || sent < sent_before)
            last = id;
        else if (sent <= run->extent.end || sent_before == NANOS_UNKNOWN)
            break;
    }
    if (last - all->forgotten < MAX(least, 1))
        return;
    deliveries_forget(all, last);
    guint stale = 0;
    while (stale < run->remarks->len && g_array_index(run->remarks, Remark, stale).delivery <= last)
        stale++;
    g_array_remove_range(run->remarks, 0, stale);
}

void run_name_fields(Run *run, const char *message, const char *const *names)
{
    if (names && names[0])
        g_hash_table_insert(run->field_names, g_strdup(message), g_strdupv((char **)names));
    else
        g_hash_table_remove(run->field_names, message);
}

void run_add_remark(Run *run, Remark remark)
{
    /* One that had to wait for evidence goes a little before the end. */
    guint at = run->remarks->len;
    while (at > 0 && g_array_index(run->remarks, Remark, at - 1).line > remark.line)
        at--;
    Remark *before = at > 0 ? &g_array_index(run->remarks, Remark, at - 1) : NULL;
    if (before && before->line == remark.line && before->delivery == remark.delivery)
        *before = remark;
    else
        g_array_insert_val(run->remarks, at, remark);
}

Plan *run_open_plan(Run *run, SourceId source)
{
    if (!run->plan)
        run->plan = plan_new();
    run_source(run, source)->holds_plan = true;
    if (run->plan->offset == 0)
        run->plan->offset = run_source(run, source)->offset;
    return run->plan;
}
