#include "model/traits.h"

static const char *const change_names[] = {
    [MODULE_CONNECTED] = "connected", [MODULE_LEFT] = "left", [MODULE_CRASHED] = "crashed"};

static void add_word(GString *words, const char *word, bool wanted)
{
    if (wanted)
        g_string_append(g_string_append(words, words->len > 0 ? " " : ""), word);
}

void route_traits_write(const Route *route, GString *words)
{
    g_string_truncate(words, 0);
    add_word(words, "request", route->expects_reply);
    add_word(words, "background", route->in_background);
    add_word(words, "incomplete", route->is_incomplete);
}

static bool mentions(Text words, const char *word)
{
    return words.length > 0 && memmem(words.bytes, words.length, word, strlen(word));
}

void route_traits_read(Route *route, Text words)
{
    route->expects_reply |= mentions(words, "request");
    route->in_background |= mentions(words, "background");
    route->is_incomplete |= mentions(words, "incomplete");
}

const char *module_change_name(ModuleChange change)
{
    return change_names[change];
}

bool module_change_named(Text name, ModuleChange *change)
{
    for (*change = 0; *change < G_N_ELEMENTS(change_names); ++*change) {
        if (text_equal(name, text_of(change_names[*change])))
            return true;
    }
    return false;
}

void module_event_write(const Run *run, const ModuleEvent *event, GString *words)
{
    const Caption time =
        run->axis == AXIS_TIME && event->position != NANOS_UNKNOWN
            ? nanos_as_seconds(nanos_floor(MAX(event->position, run->extent.start), run_tick(run)))
            : (Caption){""};
    add_word(words, module_change_name(event->change), true);
    g_string_append_printf(words, "@%s@", time.text);
    g_string_append_uri_escaped(words, run_text(run, event->module).bytes, ":/", TRUE);
}

bool module_event_read(Run *run, Text word, ModuleEvent *event, Timestamp *time)
{
    enum { CHANGE, TIME, MODULE, PART_COUNT };
    g_autofree char *copy = g_strndup(word.bytes, word.length);
    g_auto(GStrv) parts = g_strsplit(copy, "@", PART_COUNT);
    *time = TIMESTAMP_NONE;
    if (g_strv_length(parts) != PART_COUNT ||
        !module_change_named(text_of(parts[CHANGE]), &event->change) ||
        (*parts[TIME] && !timestamp_parse(text_of(parts[TIME]), time)))
        return false;
    g_autofree char *module = g_uri_unescape_string(parts[MODULE], NULL);
    if (!module || !*module)
        return false;
    event->module = symbols_intern(run->symbols, text_of(module));
    return true;
}

DeliveryId *module_events_successors(const Run *run)
{
    const GArray *events = run->module_events;
    DeliveryId *successors = g_new0(DeliveryId, events->len + 1);
    guint next = 0;
    FOR_EACH_DELIVERY (id, &run->deliveries) {
        while (next < events->len && run_lists(run, id) &&
               g_array_index(events, ModuleEvent, next).line <=
                   delivery_line(&run->deliveries, id, STAGE_SENT))
            successors[next++] = id;
    }
    return successors;
}

Interval run_unmarked_ends(const Run *run)
{
    if (run->axis != AXIS_TIME || run->extent.start > run->extent.end || run_is_partial(run))
        return (Interval){NANOS_UNKNOWN, NANOS_UNKNOWN};
    Interval marked = {NANOS_FOREVER, NANOS_UNKNOWN};
    FOR_EACH_DELIVERY (id, &run->deliveries) {
        for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
            const Nanos time = run_time(run, id, stage);
            if (time != NANOS_UNKNOWN)
                marked = (Interval){MIN(marked.start, time), MAX(marked.end, time)};
        }
    }
    const Nanos start = nanos_floor(run->extent.start, run_tick(run));
    const Nanos end = nanos_floor(run->extent.end, run_tick(run));
    return (Interval){start < marked.start ? start : NANOS_UNKNOWN,
                      end > marked.end ? end : NANOS_UNKNOWN};
}
