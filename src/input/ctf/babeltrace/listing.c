/* A sink with a port for each stream. It merges them itself, since the library's muxer gives up on
 * all streams when one is damaged, and looks at every stream for each event. */
#include "input/ctf/listing.h"

#include "base/error.h"
#include "input/ctf/babeltrace/event_text.h"
#include "input/ctf/babeltrace/library.h"
#include "input/ctf/babeltrace/salvage.h"

enum { BLOCK_BYTES = 200 * 1024 };

typedef struct {
    const bt_port_output *port;
    bt_message_iterator *iterator;
    const char *file;
    bt_message_array_const messages; /* those that were fetched and are not yet written */
    uint64_t count;
    Nanos time; /* of the first of them */
} Stream;

struct CtfListing {
    bt_graph *graph;
    Salvage *salvage; /* NULL if all traces opened as they are */
    EventWriter *writer;
    GArray *streams;
    GPtrArray *heap; /* the streams that have events left, earliest first */
    bool begun;
    GString *lines;
    uint64_t line_count;
    Nanos time; /* of the last line */
};

static Stream *stream_at(const CtfListing *listing, guint index)
{
    return &g_array_index(listing->streams, Stream, index);
}

static void drop_message(Stream *stream)
{
    bt_message_put_ref(*stream->messages++);
    stream->count--;
}

static void write_damage(CtfListing *listing, const char *sentence)
{
    event_text_append_damage(listing->lines, listing->time, sentence);
    listing->line_count++;
}

static bool fetch(CtfListing *listing, Stream *stream)
{
    const bt_message_iterator_next_status status =
        bt_message_iterator_next(stream->iterator, &stream->messages, &stream->count);
    if (status == BT_MESSAGE_ITERATOR_NEXT_STATUS_OK)
        return true;
    stream->count = 0;
    if (status != BT_MESSAGE_ITERATOR_NEXT_STATUS_END) {
        g_autofree char *cause = babeltrace_take_error();
        g_autofree char *name = g_path_get_basename(stream->file ? stream->file : "?");
        g_autofree char *sentence = g_strdup_printf(
            "The stream %s is damaged (%s); its later events are missing.", name, cause);
        write_damage(listing, sentence);
    }
    return false;
}

/* Returns false for a message that gets no line. A notice of loss follows the event before it. */
static bool note_message(Stream *stream, const bt_message *message)
{
    switch (bt_message_get_type(message)) {
    case BT_MESSAGE_TYPE_EVENT:
        if (bt_message_event_borrow_stream_class_default_clock_class_const(message) &&
            bt_clock_snapshot_get_ns_from_origin(
                bt_message_event_borrow_default_clock_snapshot_const(message), &stream->time) < 0)
            bt_current_thread_clear_error();
        return true;
    case BT_MESSAGE_TYPE_DISCARDED_EVENTS:
    case BT_MESSAGE_TYPE_DISCARDED_PACKETS:
        return true;
    case BT_MESSAGE_TYPE_STREAM_BEGINNING:
        stream->file = bt_stream_get_name(bt_message_stream_beginning_borrow_stream_const(message));
        return false;
    default:
        return false;
    }
}

/* Returns false at the stream's end. */
static bool advance(CtfListing *listing, Stream *stream)
{
    while (stream->count > 0 || fetch(listing, stream)) {
        if (note_message(stream, stream->messages[0]))
            return true;
        drop_message(stream);
    }
    return false;
}

static bool is_before(const Stream *a, const Stream *b)
{
    return a->time != b->time ? a->time < b->time : a < b;
}

static void sift_down(GPtrArray *heap, guint at)
{
    for (guint child; (child = 2 * at + 1) < heap->len; at = child) {
        if (child + 1 < heap->len && is_before(heap->pdata[child + 1], heap->pdata[child]))
            child++;
        Stream *parent = heap->pdata[at];
        if (is_before(parent, heap->pdata[child]))
            return;
        heap->pdata[at] = heap->pdata[child];
        heap->pdata[child] = parent;
    }
}

static void write_message(CtfListing *listing, Nanos time, const bt_message *message)
{
    listing->line_count++;
    if (bt_message_get_type(message) == BT_MESSAGE_TYPE_EVENT) {
        listing->time = time;
        event_writer_append(listing->writer, listing->lines, time,
                            bt_message_event_borrow_event_const(message));
        return;
    }
    uint64_t count = 0;
    if (bt_message_get_type(message) != BT_MESSAGE_TYPE_DISCARDED_EVENTS ||
        !bt_message_discarded_events_get_count(message, &count))
        count = 0;
    event_text_append_discarded(listing->lines, listing->time, count);
}

static void fill_heap(CtfListing *listing)
{
    for (guint i = 0; i < listing->streams->len; i++) {
        if (advance(listing, stream_at(listing, i)))
            g_ptr_array_add(listing->heap, stream_at(listing, i));
    }
    for (guint i = listing->heap->len; i-- > 0;)
        sift_down(listing->heap, i);
    listing->begun = true;
}

static CtfListing *listing_of(bt_self_component_sink *sink)
{
    return bt_self_component_get_data(bt_self_component_sink_as_self_component(sink));
}

static bt_component_class_sink_consume_method_status consume(bt_self_component_sink *sink)
{
    CtfListing *listing = listing_of(sink);
    const size_t full = listing->lines->len + BLOCK_BYTES;
    if (!listing->begun)
        fill_heap(listing);
    while (listing->heap->len > 0 && listing->lines->len < full) {
        Stream *stream = listing->heap->pdata[0];
        write_message(listing, stream->time, stream->messages[0]);
        drop_message(stream);
        if (!advance(listing, stream))
            g_ptr_array_remove_index_fast(listing->heap, 0);
        sift_down(listing->heap, 0);
    }
    if (listing->heap->len > 0)
        return BT_COMPONENT_CLASS_SINK_CONSUME_METHOD_STATUS_OK;
    for (guint i = 0; listing->salvage && i < listing->salvage->losses->len; i++)
        write_damage(listing, listing->salvage->losses->pdata[i]);
    return BT_COMPONENT_CLASS_SINK_CONSUME_METHOD_STATUS_END;
}

static bt_component_class_initialize_method_status
add_ports(bt_self_component_sink *sink,
          bt_self_component_sink_configuration *configuration G_GNUC_UNUSED,
          const bt_value *parameters G_GNUC_UNUSED, void *data)
{
    const CtfListing *listing = data;
    bt_self_component_set_data(bt_self_component_sink_as_self_component(sink), data);
    for (guint i = 0; i < listing->streams->len; i++) {
        if (bt_self_component_sink_add_input_port(sink, count_as_digits(i).text, NULL, NULL) < 0)
            return BT_COMPONENT_CLASS_INITIALIZE_METHOD_STATUS_ERROR;
    }
    return BT_COMPONENT_CLASS_INITIALIZE_METHOD_STATUS_OK;
}

static bt_component_class_sink_graph_is_configured_method_status
create_iterators(bt_self_component_sink *sink)
{
    const CtfListing *listing = listing_of(sink);
    for (guint i = 0; i < listing->streams->len; i++) {
        if (bt_message_iterator_create_from_sink_component(
                sink, bt_self_component_sink_borrow_input_port_by_index(sink, i),
                &stream_at(listing, i)->iterator) < 0)
            return BT_COMPONENT_CLASS_SINK_GRAPH_IS_CONFIGURED_METHOD_STATUS_ERROR;
    }
    return BT_COMPONENT_CLASS_SINK_GRAPH_IS_CONFIGURED_METHOD_STATUS_OK;
}

static bool add_sink(CtfListing *listing)
{
    bt_component_class_sink *class = bt_component_class_sink_create("listing", consume);
    bt_component_class_sink_set_initialize_method(class, add_ports);
    bt_component_class_sink_set_graph_is_configured_method(class, create_iterators);
    const bt_component_sink *sink = NULL;
    bool added = bt_graph_add_sink_component_with_initialize_method_data(
                     listing->graph, class, "/", NULL, listing, BT_LOGGING_LEVEL_NONE, &sink) >= 0;
    bt_component_class_sink_put_ref(class);
    for (guint i = 0; added && i < listing->streams->len; i++)
        added = bt_graph_connect_ports(listing->graph, stream_at(listing, i)->port,
                                       bt_component_sink_borrow_input_port_by_index_const(sink, i),
                                       NULL) >= 0;
    return added;
}

static bool build_graph(CtfListing *listing, const GPtrArray *traces)
{
    bt_graph_put_ref(listing->graph);
    listing->graph = bt_graph_create(0);
    g_array_set_size(listing->streams, 0);
    for (guint i = 0; i < traces->len; i++) {
        const bt_component_source *source = babeltrace_add_trace(listing->graph, traces->pdata[i]);
        if (!source)
            return false;
        for (uint64_t j = 0; j < bt_component_source_get_output_port_count(source); j++) {
            const Stream stream = {
                .port = bt_component_source_borrow_output_port_by_index_const(source, j)};
            g_array_append_val(listing->streams, stream);
        }
    }
    return add_sink(listing);
}

static bool fail(GError **error)
{
    g_autofree char *cause = babeltrace_take_error();
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FORMAT, "%s.", cause);
    return false;
}

static bool open_or_salvage(CtfListing *listing, const GPtrArray *traces, GError **error)
{
    if (build_graph(listing, traces))
        return true;
    bt_current_thread_clear_error();
    listing->salvage = salvage_new(traces);
    if (listing->salvage->traces->len > 0)
        return build_graph(listing, listing->salvage->traces) || fail(error);
    g_set_error_literal(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FORMAT,
                        listing->salvage->losses->pdata[0]);
    return false;
}

CtfListing *ctf_listing_open(const GPtrArray *traces, GError **error)
{
    g_assert(traces->len > 0);
    if (!babeltrace_lock(error))
        return NULL;
    CtfListing *listing = g_new(CtfListing, 1);
    *listing = (CtfListing){
        .writer = event_writer_new(),
        .streams = g_array_new(FALSE, FALSE, sizeof(Stream)),
        .heap = g_ptr_array_new(),
    };
    const bool opened = open_or_salvage(listing, traces, error);
    babeltrace_unlock();
    if (!opened)
        g_clear_pointer(&listing, ctf_listing_free);
    return listing;
}

void ctf_listing_free(CtfListing *listing)
{
    babeltrace_lock(NULL);
    for (guint i = 0; i < listing->streams->len; i++) {
        while (stream_at(listing, i)->count > 0)
            drop_message(stream_at(listing, i));
        bt_message_iterator_put_ref(stream_at(listing, i)->iterator);
    }
    bt_graph_put_ref(listing->graph);
    babeltrace_unlock();
    g_clear_pointer(&listing->salvage, salvage_free);
    event_writer_free(listing->writer);
    g_array_unref(listing->streams);
    g_ptr_array_unref(listing->heap);
    g_free(listing);
}

bool ctf_listing_read(CtfListing *listing, GString *lines, GError **error)
{
    listing->lines = lines;
    const bt_graph_run_once_status status = bt_graph_run_once(listing->graph);
    return status < 0 ? fail(error) : status != BT_GRAPH_RUN_ONCE_STATUS_END;
}

uint64_t ctf_listing_line_count(const CtfListing *listing)
{
    return listing->line_count;
}
