/* Takes back what report/chrome_export.c put in the arguments of events. */
#include "model/traits.h"
#include "readers/json/chrome_trace.h"

static bool lists(Text words, const char *word)
{
    g_autofree char *quoted = words.length > 0 ? g_strconcat("\"", word, "\"", NULL) : NULL;
    return quoted && memmem(words.bytes, words.length, quoted, strlen(quoted));
}

static uint8_t flags_of(Text traits)
{
    Route route = {0};
    route_traits_read(&route, traits);
    return (uint8_t)((route.expects_reply ? SLICE_EXPECTS_REPLY : 0) |
                     (route.in_background ? SLICE_IN_BACKGROUND : 0) |
                     (route.is_incomplete ? SLICE_INCOMPLETE : 0) |
                     (lists(traits, "unstarted") ? SLICE_UNSTARTED : 0));
}

static uint64_t key_of(Text id)
{
    return id.length > 0 ? key_with(0, id) : 0;
}

void chrome_restore_delivery(ChromeTrace *trace, const ChromeEvent *event, SliceId id)
{
    enum { ID, PARENT, ENCLOSING, KIND, FROM, SENT, OUTCOME, INFERRED, TRAITS, DATA, SLOT_COUNT };
    static const JsonKey keys[] = {
        JSON_KEY("id", ID),
        JSON_KEY("parent", PARENT),
        JSON_KEY("enclosing", ENCLOSING),
        JSON_KEY("kind", KIND),
        JSON_KEY("from", FROM),
        JSON_KEY("sent", SENT),
        JSON_KEY("outcome", OUTCOME),
        JSON_KEY("inferred", INFERRED),
        JSON_KEY("traits", TRAITS),
        JSON_VERBATIM_KEY("data", DATA),
        JSON_KEYS_END,
    };
    Text fields[SLOT_COUNT] = {{0}};
    Nanos sent = 0;
    json_fields(trace->parser, event->args, keys, fields);
    if (fields[SENT].length == 0 || !nanos_parse_seconds(fields[SENT], &sent))
        return;
    Slice *slice = slice_at(&trace->slices, id);
    slice->role |= ROLE_EXPORTED;
    slice->kind = chrome_intern(trace, fields[KIND]);
    slice->from = chrome_intern(trace, fields[FROM]);
    slice->sent = sent;
    stretch_note(&trace->slices.witnessed, sent, slice->line);
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        if (text_equal(fields[OUTCOME], text_of(outcome_name(outcome))))
            slice->outcome = (uint8_t)outcome;
    }
    for (unsigned bit = 0; bit < INFERRED_FIELD_COUNT; bit++)
        slice->inferred |= (uint8_t)(lists(fields[INFERRED], inferred_field_name(bit)) << bit);
    slice->flags = flags_of(fields[TRAITS]);
    chrome_set_data(slice, event, fields[DATA]);
    run_source(trace->run, trace->slices.first_source)->decode_payload = json_unquote;
    if (fields[ID].length == 0)
        return;
    const StatedLinks links = {id, key_of(fields[PARENT]), key_of(fields[ENCLOSING])};
    g_array_append_val(trace->stated_links, links);
    id_table_set(trace->exported, key_of(fields[ID]), id);
}

void chrome_restore_change(ChromeTrace *trace, const ChromeEvent *event, LineNumber line)
{
    ModuleEvent change = {
        .module = chrome_intern(trace, json_field(trace->parser, event->args, "module", false)),
        .position = event->time,
        .line = line,
    };
    if (change.module == SYMBOL_NONE || module_change_named(event->name, &change.change))
        g_array_append_val(trace->changes, change);
    else
        run_reject_line(trace->run, line, "This event names no change of a module.");
}

static SliceId linked_slice(const ChromeTrace *trace, uint64_t key)
{
    const SliceId id = key != 0 ? id_table_get(trace->exported, key) : SLICE_NONE;
    return id != SLICE_NONE && slice_at(&trace->slices, id)->flags & SLICE_LINKED ? id : SLICE_NONE;
}

void chrome_restore_links(ChromeTrace *trace)
{
    guint kept = 0;
    for (guint i = 0; i < trace->stated_links->len; i++) {
        const StatedLinks links = g_array_index(trace->stated_links, StatedLinks, i);
        Slice *slice = slice_at(&trace->slices, links.slice);
        if (slice->flags & SLICE_LINKED) {
            slice->parent = linked_slice(trace, links.parent);
            slice->enclosing = linked_slice(trace, links.enclosing);
        } else {
            g_array_index(trace->stated_links, StatedLinks, kept++) = links;
        }
    }
    g_array_set_size(trace->stated_links, kept);
    for (guint i = 0; i < trace->changes->len; i++) {
        ModuleEvent change = g_array_index(trace->changes, ModuleEvent, i);
        change.position = source_clock_read_sound(&trace->slices.clock,
                                                  timestamp_of(change.position), change.line)
                              .position;
        /* The start and end of the log only widen the run. */
        if (change.module != SYMBOL_NONE)
            g_array_append_val(trace->run->module_events, change);
    }
    g_array_set_size(trace->changes, 0);
}
