#include "readers/ros2/trace_folder.h"

#include "base/error.h"
#include "input/ctf/listing.h"
#include "input/ctf/traces.h"

/* libbabeltrace2 does not tell how far it has read, so progress goes by an event's usual size. */
enum { EVENT_BYTES = 42 };

typedef struct {
    ByteStream *stream;
    CtfListing *listing; /* NULL before the first read */
    uint64_t size;
} Transcription;

static GPtrArray *find_traces(const char *folder)
{
    return ctf_traces_find(folder, "\"ros2:");
}

bool ros_trace_recognise(const char *folder)
{
    g_autoptr(GPtrArray) traces = find_traces(folder);
    return traces->len > 0;
}

static void *begin(ByteStream *stream, Text head G_GNUC_UNUSED)
{
    Transcription *transcription = g_new(Transcription, 1);
    *transcription = (Transcription){.stream = stream};
    return transcription;
}

static bool open_listing(Transcription *transcription, GError **error)
{
    g_autoptr(GPtrArray) traces = find_traces(byte_stream_name(transcription->stream));
    transcription->size = ctf_traces_size(traces);
    if (transcription->size > 0)
        transcription->listing = ctf_listing_open(traces, error);
    else
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FORMAT, "%s",
                    traces->len > 0 ? "It holds no events."
                                    : "It is not a folder that \"ros2 trace\" wrote.");
    return transcription->listing != NULL;
}

static bool read_events(void *data, GString *lines, GError **error)
{
    Transcription *transcription = data;
    const bool more = (transcription->listing || open_listing(transcription, error)) &&
                      ctf_listing_read(transcription->listing, lines, error);
    const uint64_t size = transcription->size;
    const uint64_t done =
        more ? MIN(ctf_listing_line_count(transcription->listing) * EVENT_BYTES, size - 1) : size;
    byte_stream_set_progress(transcription->stream, done, size);
    if (!more)
        g_prefix_error(error, "Cannot read the ROS 2 trace %s. ",
                       byte_stream_name(transcription->stream));
    return more;
}

static void end(void *data)
{
    Transcription *transcription = data;
    g_clear_pointer(&transcription->listing, ctf_listing_free);
    g_free(transcription);
}

const Transcoder ros_trace_transcoder = {begin, read_events, end, NULL};
