#include "model/run.h"

#include <inttypes.h>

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
        .extent = empty_extent,
        .in_time_order = true,
    };
    return run;
}

void run_free(Run *run)
{
    deliveries_clear(&run->deliveries);
    symbols_free(run->symbols);
    log_text_free(run->text);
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
    return nanos_floor(delivery_position(&run->deliveries, id, stage),
                       run_source(run, run_route(run, id)->source)->tick);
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

Nanos run_tick(const Run *run)
{
    if (run->axis != AXIS_TIME)
        return ORDER_STEP;
    Nanos finest = NANOS_SECOND;
    for (SourceId source = 0; source < run->sources->len; source++)
        finest = MIN(finest, run_source(run, source)->tick);
    return finest;
}

Nanos run_duration(const Run *run)
{
    if (run->axis != AXIS_TIME || run->extent.start > run->extent.end)
        return NANOS_UNKNOWN;
    const Nanos tick = run_tick(run);
    return nanos_floor(run->extent.end, tick) - nanos_floor(run->extent.start, tick);
}

Caption run_position_caption(const Run *run, Nanos position, Nanos precision)
{
    if (run->axis == AXIS_TIME)
        return nanos_as_clock(position, MAX(precision, run_tick(run)));
    const Nanos line = position / ORDER_STEP;
    Caption caption = {{0}};
    if (line >= 1 && line <= log_text_line_count(run->text))
        g_snprintf(caption.text, sizeof caption.text, "line %" PRIu32,
                   log_text_place(run->text, (LineNumber)line).line);
    return caption;
}

SourceId run_add_source(Run *run, const char *name, int descriptor, Source source)
{
    g_array_append_val(run->sources, source);
    return log_text_add_source(run->text, name, descriptor);
}

static RouteId intern_route(Run *run, const Route *route)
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
    Deliveries *all = &run->deliveries;
    const DeliveryId id = deliveries_add(all, intern_route(run, route), parent, send);
    deliveries_set_stage(all, id, STAGE_SENT, sent);
    if (id > 1 && sent.position < delivery_position(all, id - 1, STAGE_SENT))
        run->in_time_order = false;
    return id;
}

void run_set_stage(Run *run, DeliveryId id, Stage stage, Moment moment)
{
    if (delivery_position(&run->deliveries, id, stage) != NANOS_UNKNOWN)
        run->revision++;
    deliveries_set_stage(&run->deliveries, id, stage, moment);
}

void run_set_receiver(Run *run, DeliveryId id, Symbol module, bool inferred)
{
    DeliveryState *state = &DELIVERY_CELL(&run->deliveries, state, id);
    state->inferred &= ~(unsigned)INFERRED_TO & 31U;
    deliveries_mark_inferred(&run->deliveries, id, inferred ? INFERRED_TO : INFERRED_NOTHING);
    Route route = *run_route(run, id);
    if (route.to == module)
        return;
    route.to = module;
    DELIVERY_CELL(&run->deliveries, route, id) = intern_route(run, &route);
    run->revision++;
}

void run_extend(Run *run, Nanos position)
{
    run->extent.start = MIN(run->extent.start, position);
    run->extent.end = MAX(run->extent.end, position);
}

void run_adopt_clock(Run *run, Nanos first_time)
{
    Deliveries *all = &run->deliveries;
    for (DeliveryId id = 1; id <= all->count; id++) {
        for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
            if (delivery_position(all, id, stage) != NANOS_UNKNOWN)
                DELIVERY_CELL(all, position[stage], id) = first_time;
        }
    }
    for (guint i = 0; i < run->module_events->len; i++)
        g_array_index(run->module_events, ModuleEvent, i).position = NANOS_UNKNOWN;
    run->extent = empty_extent;
    run->axis = AXIS_TIME;
    run->revision++;
}

void run_add_remark(Run *run, Remark remark)
{
    /* One that had to wait for evidence goes a little before the end. */
    guint at = run->remarks->len;
    while (at > 0 && g_array_index(run->remarks, Remark, at - 1).line > remark.line)
        at--;
    g_array_insert_val(run->remarks, at, remark);
}

void run_note_unread(Run *run, SourceId source, LineNumber first_line, uint32_t count)
{
    Source *file = run_source(run, source);
    if (file->unread_lines == 0)
        file->first_unread_line = first_line;
    file->unread_lines += count;
    file->last_unread_line = first_line + count - 1;
}

void run_warn(Run *run, LineNumber line, const char *format, ...)
{
    const FilePlace place = log_text_place(run->text, line);
    GString *warning = g_string_new(NULL);
    g_string_printf(warning, "%s:%" PRIu32 ": ", log_text_source_name(run->text, place.source),
                    place.line);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(warning, format, arguments);
    va_end(arguments);
    g_ptr_array_add(run->warnings, g_string_free(warning, FALSE));
}
