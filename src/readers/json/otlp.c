/* Services are modules and spans are handling. A span whose parent is in another service is also a
 * message from there. */
#include "base/time_sort.h"
#include "readers/json/json_head.h"
#include "readers/json/json_splitter.h"
#include "readers/json/otlp_span.h"
#include "readers/json/slices.h"
#include "readers/oddity.h"
#include "readers/reader.h"

/* In microseconds: how long a span of a live log waits for its parent, which is written later. */
enum { PATIENCE = 5 * G_USEC_PER_SEC };

/* What a span has besides its slice. */
typedef struct {
    uint64_t parent;
    gint64 read_at;
    Symbol reason;
    SpanKind kind;
} Span;

typedef struct {
    Run *run;
    Slices slices;
    GArray *spans;   /* in step with the slices */
    GArray *waiting; /* of SliceId: those that are no deliveries yet */
    GHashTable *by_key;
    Symbol service;
    Oddity unnamed, repeated, orphans, early, backward;
    Nanos earliest; /* the most by which a span precedes its parent */
} Linker;

static void *begin_splitting(ByteStream *stream, Text head)
{
    static const char *const first_keys[] = {"traceId", "trace_id", "spanId", NULL};
    static const JsonLayout layout = {.list_key = "spans",
                                      .own_key = "startTimeUnixNano",
                                      .first_keys = first_keys,
                                      .heading_key = "resource",
                                      .document_opening = "{\"resourceSpans\""};
    return json_splitter_begin(&layout, stream, head);
}

static bool recognise(Text head)
{
    static const char *const keys[] = {"resourceSpans",    "resourceLogs",
                                       "resourceMetrics",  "resource_spans",
                                       "scopeSpans",       "instrumentationLibrarySpans",
                                       "startTimeUnixNano"};
    if (!json_has_objects(head))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (json_after_key(head, keys[i]).bytes)
            return true;
    }
    return false;
}

/* A span is written when it ends. */
static Nanos time_of_line(Text line)
{
    g_autoptr(GString) copy = g_string_new_len(line.bytes, (gssize)line.length);
    g_autoptr(GByteArray) records = g_byte_array_new();
    otlp_scan(copy, records);
    const OtlpRecord *record = (const OtlpRecord *)(const void *)records->data;
    return records->len > 0 && record->type == OTLP_SPAN && record->end != NANOS_UNKNOWN
               ? timestamp_time_of_day(timestamp_of(record->end))
               : NANOS_UNKNOWN;
}

static Symbol intern(const Linker *linker, Text text, const char *fallback)
{
    return symbols_intern(linker->run->symbols, text.length > 0 ? text : text_of(fallback));
}

static void *linker_new(Run *run, SourceId source, const LoadOptions *options)
{
    Linker *linker = g_new(Linker, 1);
    *linker = (Linker){
        .run = run,
        .slices = slices_new(run, source, options),
        .spans = g_array_new(FALSE, FALSE, sizeof(Span)),
        .waiting = g_array_new(FALSE, FALSE, sizeof(SliceId)),
        .by_key = id_table_new(),
    };
    return linker;
}

static Span *span_at(const Linker *linker, SliceId id)
{
    return &g_array_index(linker->spans, Span, id - 1);
}

static void add_span(Linker *linker, const OtlpRecord *record, LineNumber line)
{
    const Slice slice = {
        .start = record->start,
        .end = record->end,
        .line = line,
        .data_column = record->attributes_column,
        .data_length = record->attributes_length,
        .kind = intern(linker, text_of("span"), ""),
        .name = intern(linker, record->name, "(unnamed)"),
        .to = linker->service != SYMBOL_NONE ? linker->service
                                             : intern(linker, text_of("unknown_service"), ""),
        .outcome = record->failed ? OUTCOME_FAILED : OUTCOME_DONE,
        .inferred = (record->parent_is_link ? INFERRED_PARENT : INFERRED_NOTHING) |
                    (linker->service == SYMBOL_NONE ? INFERRED_TO : INFERRED_NOTHING),
    };
    const Span span = {record->parent, g_get_monotonic_time(),
                       record->reason.length > 0 ? intern(linker, record->reason, "") : SYMBOL_NONE,
                       record->kind};
    const SliceId id = slices_add(&linker->slices, &slice);
    g_array_append_val(linker->spans, span);
    g_array_append_val(linker->waiting, id);
    if (linker->service == SYMBOL_NONE)
        oddity_note(&linker->unnamed, line);
    if (id_table_get(linker->by_key, record->key) != SLICE_NONE)
        oddity_note(&linker->repeated, line);
    else if (record->key != 0)
        id_table_set(linker->by_key, record->key, id);
    if (record->end != NANOS_UNKNOWN && record->end < record->start)
        oddity_note(&linker->backward, line);
}

static void link_records(void *data, const GByteArray *records, LineNumber first_line)
{
    Linker *linker = data;
    const OtlpRecord *record = (const OtlpRecord *)(const void *)records->data;
    const LineNumber end = first_line + (LineNumber)(records->len / sizeof *record);
    for (LineNumber line = first_line; line < end; line++, record++) {
        if (record->type == OTLP_SPAN) {
            add_span(linker, record, line);
        } else if (record->type == OTLP_STRAY) {
            run_reject_line(linker->run, line,
                            "The JSON is damaged or cut off here, so spans may be missing.");
        } else if (record->type == OTLP_DAMAGED) {
            run_reject_line(linker->run, line, "This span could not be read: %s.",
                            record->name.bytes);
        } else {
            linker->service =
                record->name.length > 0 ? intern(linker, record->name, "") : SYMBOL_NONE;
            g_array_append_val(linker->run->setting_lines, line);
            if (record->failed)
                run_reject_line(linker->run, line, "This resource could not be read: %s.",
                                record->reason.bytes);
        }
    }
}

/* The moment of sending is not recorded. A client's or producer's span begins just before it. */
static void make_message(Linker *linker, SliceId id)
{
    Slice *slice = slice_at(&linker->slices, id);
    const Slice *parent = slice_at(&linker->slices, slice->parent);
    const SpanKind sender = span_at(linker, slice->parent)->kind;
    const SpanKind receiver = span_at(linker, id)->kind;
    const bool is_query =
        receiver == SPAN_SERVER || (sender == SPAN_CLIENT && receiver != SPAN_CONSUMER);
    slice->kind = intern(linker, text_of(is_query ? "query" : "message"), "");
    slice->from = parent->to;
    slice->inferred |= INFERRED_SENT;
    if (sender == SPAN_CLIENT || sender == SPAN_PRODUCER || slice->start < parent->start)
        slice->sent = parent->start;
    if (is_query)
        slice->flags |= SLICE_EXPECTS_REPLY;
    if (is_query && slice->outcome == OUTCOME_DONE)
        slice->outcome = OUTCOME_REPLIED;
    if (slice->start < parent->start) {
        oddity_note(&linker->early, slice->line);
        linker->earliest = MAX(linker->earliest, parent->start - slice->start);
    }
}

static void join_parent(Linker *linker, SliceId id)
{
    Slice *slice = slice_at(&linker->slices, id);
    if (slice->parent == SLICE_NONE) {
        slice->inferred &= (uint8_t)~INFERRED_PARENT;
        if (span_at(linker, id)->parent != 0)
            oddity_note(&linker->orphans, slice->line);
    } else if (slice_at(&linker->slices, slice->parent)->to != slice->to) {
        make_message(linker, id);
    } else if (!(slice->inferred & INFERRED_PARENT)) {
        slice->enclosing = slice->parent;
    }
}

/* Whether one of its ancestors has not been read, and may yet be. */
static bool awaits_ancestor(const Linker *linker, SliceId id, gint64 now)
{
    enum { DEPTH_LIMIT = 1000 };
    for (guint depth = 0; depth < DEPTH_LIMIT; depth++) {
        const Slice *slice = slice_at(&linker->slices, id);
        if (slice->flags & SLICE_VISITED)
            break;
        if (slice->parent == SLICE_NONE)
            return span_at(linker, id)->parent != 0 &&
                   now - span_at(linker, id)->read_at < PATIENCE;
        id = slice->parent;
    }
    return false;
}

static void note_failure(const Linker *linker, SliceId id)
{
    const Slice *slice = slice_at(&linker->slices, id);
    const Symbol reason = span_at(linker, id)->reason;
    if (reason != SYMBOL_NONE && slice->delivery != DELIVERY_NONE)
        run_add_remark(linker->run,
                       (Remark){slice->delivery, REMARK_FAILURE_REASON, slice->line, 1, reason});
}

static void deliver_spans(Linker *linker, bool final)
{
    Slices *slices = &linker->slices;
    g_autoptr(GArray) candidates = linker->waiting;
    g_autoptr(GArray) ready = g_array_new(FALSE, FALSE, sizeof(Dated));
    const SliceId *ids = (const SliceId *)(const void *)candidates->data;
    const gint64 now = g_get_monotonic_time();
    linker->waiting = g_array_new(FALSE, FALSE, sizeof(SliceId));
    for (guint i = 0; i < candidates->len; i++)
        slice_at(slices, ids[i])->parent =
            id_table_get(linker->by_key, span_at(linker, ids[i])->parent);
    for (guint i = 0; i < candidates->len; i++) {
        if (!final && awaits_ancestor(linker, ids[i], now)) {
            g_array_append_val(linker->waiting, ids[i]);
            continue;
        }
        join_parent(linker, ids[i]);
        g_array_append_vals(ready, &(Dated){slice_at(slices, ids[i])->sent, ids[i]}, 1);
    }
    g_autoptr(GArray) by_time = g_array_copy(ready);
    time_sort(by_time);
    slices_start_clock(slices, by_time);
    for (guint i = 0; i < ready->len; i++)
        slices_deliver(slices, g_array_index(by_time, Dated, i).item);
    for (guint i = 0; i < ready->len; i++) {
        slices_nest(slices, g_array_index(ready, Dated, i).item);
        note_failure(linker, g_array_index(ready, Dated, i).item);
    }
}

static bool settle(void *data)
{
    Linker *linker = data;
    deliver_spans(linker, false);
    return linker->waiting->len > 0;
}

/* Ids are unique across files, and each service may have written its own. */
static bool continue_with(void *data, const GByteArray *records, SourceId source)
{
    (void)records;
    (void)source;
    ((Linker *)data)->service = SYMBOL_NONE;
    return true;
}

static bool linker_finish(void *data, GError **error)
{
    Linker *linker = data;
    deliver_spans(linker, true);
    g_autofree char *early = g_strdup_printf(
        "The clocks disagree: a span starts up to %s before its parent in another service",
        nanos_as_duration(linker->earliest).text);
    oddity_report(linker->early, linker->run, early);
    oddity_report(linker->unnamed, linker->run,
                  "A span's service is not named in the log, so it is shown as unknown_service");
    oddity_report(linker->backward, linker->run, "A span ends before it starts");
    oddity_report(linker->orphans, linker->run, "A span's parent is not in the log");
    oddity_report(linker->repeated, linker->run, "A span has the id of an earlier one");
    if (slices_count(&linker->slices) == 0 && !linker->slices.options->follow)
        g_ptr_array_add(
            linker->run->warnings,
            g_strdup_printf("%s has no spans. OpenTelemetry's logs and metrics are not shown.",
                            log_text_source_name(linker->run->text, linker->slices.first_source)));
    const bool finished = slices_finish(&linker->slices, error);
    g_array_unref(linker->spans);
    g_array_unref(linker->waiting);
    g_hash_table_unref(linker->by_key);
    g_free(linker);
    return finished;
}

const Reader otlp_reader = {
    .name = "otlp",
    .title = "OpenTelemetry",
    .tick = NANOS_MILLISECOND,
    .decode_payload = otlp_flatten_attributes,
    .keys_payloads = true,
    .transcoder = &(const Transcoder){begin_splitting, json_splitter_read, json_splitter_end, NULL},
    .recognise = recognise,
    .skip_banner = json_skip_banner,
    .scan = otlp_scan,
    .time_of_line = time_of_line,
    .continue_with = continue_with,
    .linker_new = linker_new,
    .link = link_records,
    .settle = settle,
    .linker_finish = linker_finish,
};
