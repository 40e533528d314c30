#include "readers/loader.h"

#include "base/error.h"

#include <errno.h>

struct Loader {
    Run *run;
    LoadOptions options;
    const Reader *chosen_reader;
    BlockReady *ready;
    void *ready_data;
    GQueue streams; /* the first is being read */
    uint64_t total_size, finished_size;

    /* Of the log being read */
    BlockScanner *scanner;
    const Reader *reader;
    void *linker;
    SourceId source;
    uint64_t consumed;
};

static ByteStream *current_stream(const Loader *loader)
{
    return loader->streams.head ? loader->streams.head->data : NULL;
}

Loader *loader_new(Run *run, const char *const *paths, const LoadOptions *options,
                   BlockReady *ready, void *data, GError **error)
{
    const Reader *chosen = options->reader ? reader_named(options->reader, error) : NULL;
    if (options->reader && !chosen)
        return NULL;
    Loader *loader = g_new(Loader, 1);
    *loader = (Loader){
        .run = run,
        .options = *options,
        .chosen_reader = chosen,
        .ready = ready,
        .ready_data = data,
    };
    loader->options.reader = chosen ? chosen->name : NULL;
    for (const char *const *path = paths; *path; path++) {
        ByteStream *stream = byte_stream_open(*path, error);
        if (!stream) {
            loader_free(loader);
            return NULL;
        }
        g_queue_push_tail(&loader->streams, stream);
        loader->total_size += byte_stream_size(stream);
    }
    return loader;
}

static void warn_of_unread_lines(Run *run, const Source *source)
{
    if (source->unread_lines == 1)
        run_warn(run, source->first_unread_line, "This line could not be read.");
    else if (source->unread_lines > 1)
        run_warn(run, source->first_unread_line, "%s lines could not be read; this is the first.",
                 count_as_caption(source->unread_lines).text);
}

static bool finish_log(Loader *loader, GError **error)
{
    bool finished = true;
    if (loader->linker) {
        finished = loader->reader->linker_finish(g_steal_pointer(&loader->linker), error);
        warn_of_unread_lines(loader->run, run_source(loader->run, loader->source));
    }
    g_clear_pointer(&loader->scanner, block_scanner_free);
    ByteStream *stream = g_queue_pop_head(&loader->streams);
    loader->finished_size += byte_stream_size(stream);
    loader->consumed = 0;
    byte_stream_free(stream);
    return finished;
}

void loader_free(Loader *loader)
{
    while (current_stream(loader))
        finish_log(loader, NULL);
    g_free(loader);
}

static bool begin_log(Loader *loader, const Reader *reader, GError **error)
{
    const ByteStream *stream = current_stream(loader);
    const int descriptor = byte_stream_duplicate(stream);
    if (descriptor < 0) {
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FILE, "Cannot open %s: %s.",
                    byte_stream_name(stream), g_strerror(errno));
        return false;
    }
    const Source source = {
        .reader = reader->name,
        .format_title = reader->title,
        .join_payload = reader->join_payload,
        .tick = reader->tick,
    };
    loader->reader = reader;
    loader->source = run_add_source(loader->run, byte_stream_name(stream), descriptor, source);
    loader->linker = reader->linker_new(loader->run, loader->source, &loader->options);
    return true;
}

static bool link_block(Loader *loader, const Block *block, GError **error)
{
    if (!block->reader || (!loader->linker && block->error && block->pages->len == 0)) {
        g_propagate_error(error, g_error_copy(block->error));
        return false;
    }
    if (!loader->linker && !begin_log(loader, block->reader, error))
        return false;

    LogText *text = loader->run->text;
    const LineNumber first_line = log_text_line_count(text) + 1;
    if (first_line > LINE_LIMIT) {
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_LIMIT,
                    "%s takes the run past the limit of %s lines.",
                    byte_stream_name(current_stream(loader)), count_as_caption(LINE_LIMIT).text);
        return false;
    }
    for (guint i = 0; i < block->pages->len; i++)
        log_text_add_page(text, loader->source, g_array_index(block->pages, Page, i));
    loader->reader->link(loader->linker, block->records, first_line);
    loader->consumed = block->consumed;
    if (block->error)
        run_warn(loader->run, log_text_line_count(text), "Loaded only up to this line. %s",
                 block->error->message);
    return true;
}

LoadStatus loader_step(Loader *loader, gint64 patience, GError **error)
{
    if (!current_stream(loader))
        return LOAD_FINISHED;
    if (!loader->scanner)
        loader->scanner = block_scanner_new(current_stream(loader), loader->chosen_reader,
                                            loader->ready, loader->ready_data);
    const Block *block = block_scanner_next(loader->scanner, patience);
    if (!block)
        return LOAD_WAITING;
    if (!link_block(loader, block, error))
        return LOAD_FAILED;
    if (loader->run->axis == AXIS_ORDER && time_range_is_set(&loader->options.range)) {
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                    "%s has no times, so a time range cannot be taken from it.",
                    byte_stream_name(current_stream(loader)));
        return LOAD_FAILED;
    }
    if (block->last)
        return finish_log(loader, error) ? LOAD_PROGRESSED : LOAD_FAILED;
    block_scanner_release(loader->scanner);
    return LOAD_PROGRESSED;
}

double loader_progress(const Loader *loader)
{
    const ByteStream *stream = current_stream(loader);
    if (!stream)
        return 1;
    if (byte_stream_size(stream) == 0)
        return -1;
    return MIN((double)(loader->finished_size + loader->consumed) / (double)loader->total_size, 1);
}
