#include "readers/feed.h"

#include "base/error.h"
#include "readers/run_limits.h"

#include <errno.h>

/* In microseconds: the silence that counts as a pause in a live log, and the longest wait for one.
 */
enum { PAUSE = G_USEC_PER_SEC / 10, LONGEST_HOLD = G_USEC_PER_SEC };

typedef struct {
    ByteStream *stream;
    Nanos offset;
    bool is_later_piece; /* it need not show its format, and may be empty */
    bool is_successor;   /* it took the place of a followed file */
} Piece;

struct Feed {
    Run *run;
    const LoadOptions *options;
    ScanOptions scan; /* the feed owns its pacer */
    ReplayClock *replay;
    GQueue pieces; /* the first is being read */
    uint64_t finished_size;
    RunLimits limits;

    const Reader *reader;
    void *linker;      /* outlives a piece, since the next may continue it */
    GString *cut_line; /* a piece's unfinished last line, until the next shows if it has the rest */
    Page cut_page;
    gint64 held_since; /* 0 unless the linker may hold something back from a live log */
    gint64 last_busy;
    bool has_settled;

    /* Of the piece being read */
    BlockScanner *scanner;
    bool has_source;
    SourceId source;
    uint64_t consumed;
    uint64_t page_end; /* 0 before the first page */
};

Feed *feed_new(Run *run, const LoadOptions *options, ScanOptions scan, ReplayClock *replay)
{
    Feed *feed = g_new(Feed, 1);
    *feed = (Feed){.run = run,
                   .options = options,
                   .scan = scan,
                   .replay = replay,
                   .cut_line = g_string_new(NULL)};
    return feed;
}

static Piece *current_piece(const Feed *feed)
{
    return feed->pieces.head ? feed->pieces.head->data : NULL;
}

static bool add_piece(Feed *feed, const char *path, bool follow, Piece piece, GError **error)
{
    piece.stream = byte_stream_open(path, follow, error);
    if (!piece.stream)
        return false;
    g_queue_push_tail(&feed->pieces, g_new(Piece, 1));
    *(Piece *)feed->pieces.tail->data = piece;
    return true;
}

bool feed_add_log(Feed *feed, const GPtrArray *pieces, GError **error)
{
    const Nanos *shared = load_options_offset(feed->options, pieces->pdata[pieces->len - 1]);
    if (feed->replay && !feed->scan.pacer)
        feed->scan.pacer = pacer_new(feed->replay, shared ? *shared : 0);
    for (guint i = 0; i < pieces->len; i++) {
        const Nanos *own = load_options_offset(feed->options, pieces->pdata[i]);
        const Nanos *offset = own ? own : shared;
        const Piece piece = {.offset = offset ? *offset : 0, .is_later_piece = i > 0};
        if (!add_piece(feed, pieces->pdata[i], feed->options->follow && i + 1 == pieces->len, piece,
                       error))
            return false;
    }
    return true;
}

/* No piece had the rest of the line, so it stands as it is. */
static void link_cut_line(Feed *feed)
{
    if (feed->cut_line->len == 0)
        return;
    g_autoptr(GByteArray) records = g_byte_array_new();
    log_text_add_page(feed->run->text, feed->source, feed->cut_page);
    reader_scan(feed->reader, g_string_truncate(feed->cut_line, feed->cut_page.length), records);
    reader_link(feed->reader, feed->linker, records, log_text_line_count(feed->run->text));
    g_string_truncate(feed->cut_line, 0);
}

/* Rotation can fall in the middle of a line, since a server writes whole buffers. */
static bool is_cut_line(Feed *feed, const Block *block)
{
    const Piece *next = g_queue_peek_nth(&feed->pieces, 1);
    return block->last && !block->error && block->pages->len == 1 &&
           !memchr(block->lines->str, '\n', g_array_index(block->pages, Page, 0).length) &&
           (byte_stream_was_replaced(current_piece(feed)->stream) ||
            (next && next->is_later_piece));
}

static void hold_cut_line(Feed *feed, const Block *block)
{
    const Page page = g_array_index(block->pages, Page, 0);
    if (feed->cut_line->len == 0)
        feed->cut_page = page;
    text_append(feed->cut_line, (Text){block->lines->str, page.length});
}

/* Puts the cut line before the first block of the next piece, if that has the rest of it. */
static void mend_cut_line(Feed *feed, Block *block)
{
    if (feed->cut_line->len == 0)
        return;
    if (!current_piece(feed)->is_later_piece || !feed->reader->completes_line ||
        !feed->reader->completes_line(feed->linker, text_of_string(feed->cut_line),
                                      block->records)) {
        link_cut_line(feed);
        return;
    }
    Page *page = &g_array_index(block->pages, Page, 0);
    size_t length = 0;
    for (guint i = 0; i < block->pages->len; i++)
        length += page[i].length;
    g_string_truncate(block->lines, length);
    g_string_prepend_len(block->lines, feed->cut_line->str, (gssize)feed->cut_line->len);
    *page =
        page_describe((Text){block->lines->str, feed->cut_line->len + page->length}, page->offset);
    reader_scan(feed->reader, block->lines, block->records);
}

/* The range is rounded to a tick that can get finer. A sliding window may have moved its start. */
static void settle_range(const Feed *feed, Nanos start_before)
{
    if (feed->run->axis != AXIS_TIME)
        return;
    Interval *asked = &feed->run->asked;
    const Interval range = time_range_resolve(&feed->options->range, feed->run);
    const bool slid = asked->start != start_before;
    *asked = (Interval){slid ? MAX(asked->start, range.start) : range.start, range.end};
}

static bool finish_linking(Feed *feed, GError **error)
{
    if (!feed->linker)
        return true;
    link_cut_line(feed);
    feed->held_since = 0;
    const Nanos start_before = time_range_resolve(&feed->options->range, feed->run).start;
    const bool finished = feed->reader->linker_finish(g_steal_pointer(&feed->linker), error);
    settle_range(feed, start_before);
    feed->run->growth++;
    const SourceId first_piece = run_source(feed->run, feed->source)->first_piece;
    for (SourceId source = first_piece; source <= feed->source; source++) {
        if (run_source(feed->run, source)->first_piece == first_piece)
            run_warn_of_unread_lines(feed->run, source);
    }
    return finished;
}

static void close_piece(Feed *feed)
{
    g_clear_pointer(&feed->scanner, block_scanner_free);
    Piece *piece = g_queue_pop_head(&feed->pieces);
    feed->finished_size += byte_stream_size(piece->stream);
    feed->consumed = feed->page_end = 0;
    feed->has_source = false;
    byte_stream_free(piece->stream);
    g_free(piece);
}

void feed_free(Feed *feed)
{
    finish_linking(feed, NULL);
    while (current_piece(feed))
        close_piece(feed);
    g_clear_pointer(&feed->scan.pacer, pacer_free);
    run_limits_clear(&feed->limits);
    g_string_free(feed->cut_line, TRUE);
    g_free(feed);
}

static bool continue_linker(const Feed *feed, const Block *block, SourceId source)
{
    const Piece *piece = current_piece(feed);
    const Reader *reader = block->reader;
    if (!feed->linker || feed->reader != reader ||
        run_source(feed->run, feed->source)->offset != piece->offset)
        return false;
    if (piece->is_later_piece && reader->continue_with_piece)
        return reader->continue_with_piece(feed->linker, block->records, source);
    if (reader->continue_with)
        return reader->continue_with(feed->linker, block->records, source);
    if (piece->is_later_piece && !piece->is_successor && !reader->recognise_folder)
        g_ptr_array_add(feed->run->warnings,
                        g_strdup_printf("%s is read by itself, since pieces in its format are not "
                                        "joined. If it was cut from another, join them with cat.",
                                        byte_stream_name(piece->stream)));
    return false;
}

static bool begin_source(Feed *feed, Block *block, GError **error)
{
    const Piece *piece = current_piece(feed);
    const char *name = byte_stream_name(piece->stream);
    const int descriptor = byte_stream_duplicate(piece->stream);
    if (descriptor < 0) {
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FILE, "Cannot open %s: %s.", name,
                    g_strerror(errno));
        return false;
    }
    mend_cut_line(feed, block);
    const Reader *reader = block->reader;
    const Source description = {
        .reader = reader->name,
        .format_title = reader->title,
        .join_payload = reader->join_payload,
        .decode_payload = reader->decode_payload,
        .keys_payloads = reader->keys_payloads,
        .tick = reader->tick,
        .offset = piece->offset,
        .first_piece = feed->run->sources->len,
    };
    const SourceId source = run_add_source(feed->run, name, descriptor, description);
    feed->has_source = true;
    if (block->landmarks->len > 0)
        log_text_set_remaker(feed->run->text, source, reader->remake_page);
    log_text_set_lead(feed->run->text, source, text_of_string(feed->cut_line));
    g_string_truncate(feed->cut_line, 0);
    if (continue_linker(feed, block, source)) {
        run_source(feed->run, source)->first_piece =
            run_source(feed->run, feed->source)->first_piece;
    } else {
        if (!finish_linking(feed, error))
            return false;
        feed->linker = reader->linker_new(feed->run, source, feed->options);
    }
    feed->reader = reader;
    feed->source = source;
    return true;
}

static bool check_limits(Feed *feed, GError **error)
{
    const char *name = log_text_source_name(feed->run->text, feed->source);
    if (feed->run->axis != AXIS_ORDER ||
        (!time_range_is_set(&feed->options->range) && feed->options->last == 0))
        return run_limits_check(&feed->limits, feed->run, name, error);
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                "%s has no times, so a time range cannot be taken from it.", name);
    return false;
}

/* Damage is the log's, which is then as whole as it can be. A limit leaves good lines unread. */
static bool tell_of_early_end(const Feed *feed, const GError *cause, GError **error)
{
    Run *run = feed->run;
    const LineNumber last = log_text_line_count(run->text);
    if (!g_error_matches(cause, RUNVIEW_ERROR, RUNVIEW_ERROR_LIMIT)) {
        run_warn(run, last, "Loaded only up to this line. %s", cause->message);
        return true;
    }
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_LIMIT, "%s Reading stopped after line %s.",
                cause->message, count_as_caption(log_text_place(run->text, last).line).text);
    return false;
}

/* A live log has no end to wait for. */
static void tell_warnings(const Feed *feed)
{
    Run *run = feed->run;
    if (run_is_flooded(run, feed->source) && run_source(run, feed->source)->counted_lines == 0)
        run_warn_of_unread_lines(run, feed->source);
    run->told_warnings = run->warnings->len;
}

static void add_page(Feed *feed, Page page)
{
    const LineNumber first_line = log_text_line_count(feed->run->text) + 1;
    log_text_add_page(feed->run->text, feed->source, page);
    if (!feed->reader->transcoder && feed->page_end > 0 && page.offset > feed->page_end)
        run_warn_of_mistake(feed->run, first_line,
                            "This line has NULs, as after a power cut, so some of the log may be "
                            "missing. What follows them is read.");
    feed->page_end = page.offset + page.length;
}

static bool link_block(Feed *feed, Block *block, GError **error)
{
    if (!block->reader || (!feed->has_source && block->error && block->pages->len == 0)) {
        /* A followed file that was replaced before it showed a format is simply passed over. */
        if (byte_stream_was_replaced(current_piece(feed)->stream))
            return true;
        g_propagate_error(error, g_error_copy(block->error));
        return false;
    }
    const Nanos start_before = time_range_resolve(&feed->options->range, feed->run).start;
    const bool cut = is_cut_line(feed, block);
    /* A piece that does not finish the line before it adds no line of its own. */
    const bool still_cut = feed->cut_line->len > 0 && (cut || block->pages->len == 0);
    if (!feed->has_source && !still_cut && !begin_source(feed, block, error))
        return false;
    if (cut)
        hold_cut_line(feed, block);
    if (cut || still_cut)
        return true;
    const LineNumber first_line = log_text_line_count(feed->run->text) + 1;
    for (guint i = 0; i < block->pages->len; i++)
        add_page(feed, g_array_index(block->pages, Page, i));
    reader_link(feed->reader, feed->linker, block->records, first_line);
    settle_range(feed, start_before);
    feed->run->growth++;
    feed->consumed = block->consumed;
    if (feed->reader->settle && (feed->options->follow || feed->replay)) {
        feed->last_busy = g_get_monotonic_time();
        feed->held_since = feed->held_since != 0 ? feed->held_since : feed->last_busy;
    }
    if (feed->options->follow || feed->replay)
        tell_warnings(feed);
    return (!block->error || tell_of_early_end(feed, block->error, error)) &&
           check_limits(feed, error);
}

/* An empty result would pass for a run without problems. One line may just be cut off. */
static bool check_harvest(const Feed *feed, GError **error)
{
    const Run *run = feed->run;
    if (feed->options->follow || feed->replay || feed->options->reader ||
        run->axis != AXIS_UNDECIDED || run->plan || run->deliveries.count > 0 ||
        run->warnings->len == 0 || run_source(run, feed->source)->unread_lines <= 1)
        return true;
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FORMAT, "No message could be read. %s",
                (const char *)run->warnings->pdata[0]);
    return false;
}

static bool turn_to_next_piece(Feed *feed, GError **error)
{
    const Piece *piece = current_piece(feed);
    const Piece successor = {.offset = piece->offset, .is_later_piece = true, .is_successor = true};
    if (byte_stream_was_replaced(piece->stream) &&
        !add_piece(feed, byte_stream_name(piece->stream), true, successor, error))
        return false;
    close_piece(feed);
    if (!current_piece(feed))
        g_clear_pointer(&feed->scan.pacer, pacer_free);
    return current_piece(feed) ||
           (finish_linking(feed, error) && check_limits(feed, error) && check_harvest(feed, error));
}

static bool has_paused(const Feed *feed)
{
    const ByteStream *stream = current_piece(feed)->stream;
    const gint64 now = g_get_monotonic_time();
    const bool overdue = now - feed->held_since >= LONGEST_HOLD;
    if (feed->replay)
        return overdue || now - feed->last_busy >= PAUSE;
    const bool all_linked = feed->consumed == byte_stream_consumed(stream);
    const bool read_as_opened = feed->consumed == byte_stream_size(stream) && !feed->has_settled;
    return byte_stream_backlog(stream) == 0 &&
           (now - feed->last_busy >= PAUSE || (all_linked && (overdue || read_as_opened)));
}

static LoadStatus settle_if_paused(Feed *feed)
{
    if (!feed->reader || feed->held_since == 0 || !has_paused(feed))
        return LOAD_WAITING;
    const Nanos start_before = time_range_resolve(&feed->options->range, feed->run).start;
    const bool holds_more = feed->reader->settle(feed->linker);
    settle_range(feed, start_before);
    feed->run->growth++;
    feed->has_settled = true;
    feed->last_busy = g_get_monotonic_time();
    feed->held_since = holds_more ? feed->last_busy : 0;
    return LOAD_PROGRESSED;
}

LoadStatus feed_step(Feed *feed, GError **error)
{
    const Piece *piece = current_piece(feed);
    if (!piece)
        return LOAD_FINISHED;
    if (!feed->scanner) {
        ScanOptions scan = feed->scan;
        if (piece->is_later_piece && feed->reader)
            scan.reader = feed->reader;
        feed->scanner = block_scanner_new(piece->stream, scan);
    }
    Block *block = block_scanner_next(feed->scanner);
    if (!block)
        return settle_if_paused(feed);
    if (!link_block(feed, block, error))
        return LOAD_FAILED;
    if (block->last)
        return turn_to_next_piece(feed, error) ? LOAD_PROGRESSED : LOAD_FAILED;
    block_scanner_release(feed->scanner);
    return LOAD_PROGRESSED;
}

void feed_add_progress(const Feed *feed, LoadProgress *progress)
{
    progress->done += feed->finished_size + feed->consumed;
    progress->total += feed->finished_size;
    progress->holds_back |= feed->held_since != 0;
    for (const GList *link = feed->pieces.head; link; link = link->next) {
        const ByteStream *stream = ((const Piece *)link->data)->stream;
        progress->total += byte_stream_size(stream);
        progress->backlog += byte_stream_backlog(stream);
        progress->unbounded |= link == feed->pieces.head && byte_stream_size(stream) == 0;
    }
}
