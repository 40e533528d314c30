#include "readers/block_scanner.h"

#include "base/parallel.h"
#include "input/line_splitter.h"

enum {
    RING_SIZE = 8,
    WORKER_LIMIT = 4,
    GATHER_ROUNDS = 20,
    GATHER_MILLISECONDS = 2,
    PAGE_BYTES = 24 * 1024,
};

typedef struct {
    BlockScanner *scanner;
    GThread *thread;
    void *memory; /* of the reader's learning scanner */
} Worker;

struct BlockScanner {
    ScanOptions options;
    Worker workers[WORKER_LIMIT];
    guint worker_count;
    Block ring[RING_SIZE];

    GMutex reading; /* held by the worker whose turn it is to read; guards this group */
    ByteStream *stream;
    LineSplitter splitter;
    const Reader *reader;
    void *transcription; /* NULL unless the reader's transcoder has begun */
    uint64_t transcribed;
    bool in_place; /* the transcoded lines are not kept, but made again when they are needed */
    Pacer *pacer;  /* NULL unless replaying */
    bool exhausted;

    GMutex lock; /* guards the rest */
    GCond block_released;
    bool scanned[RING_SIZE];
    uint64_t claimed, released;
    bool stopping;
};

static void transcribe_more(BlockScanner *scanner, Block *block)
{
    const Transcoder *transcoder = scanner->reader->transcoder;
    if (!scanner->transcription)
        scanner->transcription = transcoder->begin(scanner->stream, text_of(""));
    block->last = !transcoder->read(scanner->transcription, block->lines, &block->error);
    scanner->transcribed += block->lines->len;
    if (scanner->in_place) {
        const GArray *landmarks = transcoder->landmarks(scanner->transcription);
        g_array_append_vals(g_array_set_size(block->landmarks, 0), landmarks->data, landmarks->len);
    } else if (!byte_stream_substitute(scanner->stream, text_of_string(block->lines),
                                       block->error ? NULL : &block->error)) {
        block->last = true;
    }
}

static void read_more(BlockScanner *scanner, Block *block)
{
    Text bytes;
    if (scanner->reader && scanner->reader->transcoder) {
        transcribe_more(scanner, block);
    } else if (!byte_stream_read(scanner->stream, &bytes, &block->error)) {
        block->last = true;
    } else if (!line_splitter_feed(&scanner->splitter, bytes, block->lines, &block->error)) {
        g_prefix_error(&block->error, "Cannot read %s. ", byte_stream_name(scanner->stream));
        block->last = true;
    } else {
        block->last = bytes.length == 0;
    }
}

static void try_readers(BlockScanner *scanner, Block *block)
{
    const size_t whole = block->lines->len;
    text_append(block->lines, text_of_string(scanner->splitter.partial));
    const Text head = text_of_string(block->lines);
    scanner->reader = reader_recognising(head, head.length - whole);
    if (scanner->reader && scanner->reader->transcoder) {
        scanner->transcription = scanner->reader->transcoder->begin(scanner->stream, head);
        scanner->in_place = scanner->reader->remake_page && !scanner->pacer &&
                            byte_stream_holds(scanner->stream, head);
        block->last = block->error != NULL;
    }
    g_string_truncate(block->lines, scanner->transcription ? 0 : whole);
}

static void recognise(BlockScanner *scanner, Block *block)
{
    if (!scanner->reader && byte_stream_is_folder(scanner->stream)) {
        scanner->reader = reader_of_folder(byte_stream_name(scanner->stream), &block->error);
        block->last = !scanner->reader;
    }
    while (!scanner->reader && !block->last && block->lines->len < RECOGNITION_LIMIT) {
        read_more(scanner, block);
        try_readers(scanner, block);
    }
    if (scanner->reader)
        return;
    block->last = true;
    if (!block->error)
        reader_explain_refusal(byte_stream_name(scanner->stream), text_of_string(block->lines),
                               &block->error);
}

/* Gives a live writer a moment to finish its record. */
static void gather(BlockScanner *scanner, Block *block)
{
    for (int round = 0; round < GATHER_ROUNDS && !block->last && block->lines->len < PAGE_BYTES;
         round++) {
        if (!byte_stream_sleep(scanner->stream, GATHER_MILLISECONDS) ||
            byte_stream_backlog(scanner->stream) == 0)
            return;
        read_more(scanner, block);
    }
}

/* Returns the offset of the block in the stream. */
static uint64_t read_block(BlockScanner *scanner, Block *block)
{
    g_string_truncate(block->lines, 0);
    if (!scanner->pacer || pacer_held(scanner->pacer) == 0) {
        recognise(scanner, block);
        while (block->lines->len == 0 && !block->last)
            read_more(scanner, block);
        if (scanner->reader && scanner->reader->has_open_records && !scanner->pacer)
            gather(scanner, block);
    }
    if (scanner->pacer && !block->last)
        block->last =
            !pacer_release(scanner->pacer, scanner->reader, scanner->stream, block->lines);
    block->reader = scanner->reader;
    block->consumed = byte_stream_consumed(scanner->stream);
    scanner->exhausted = block->last;
    const uint64_t end = scanner->transcription ? scanner->transcribed : scanner->splitter.offset;
    return end - block->lines->len - (scanner->pacer ? pacer_held(scanner->pacer) : 0);
}

static void cut_at_landmarks(Block *block, uint64_t offset)
{
    const Landmark *landmarks = (const Landmark *)(const void *)block->landmarks->data;
    for (guint i = 0; i < block->landmarks->len; i++) {
        const uint64_t start = MAX(landmarks[i].text_offset, offset);
        const uint64_t end = i + 1 < block->landmarks->len ? landmarks[i + 1].text_offset
                                                           : offset + block->lines->len;
        if (end <= start)
            continue;
        Page page = page_describe((Text){block->lines->str + (start - offset), end - start},
                                  landmarks[i].file_offset);
        page.skip = (uint32_t)(start - landmarks[i].text_offset);
        page.state = landmarks[i].state;
        g_array_append_val(block->pages, page);
    }
}

static void cut_pages(Block *block, Text rest, uint64_t offset)
{
    while (rest.length > 0) {
        const char *end = rest.length > PAGE_BYTES
                              ? memchr(rest.bytes + PAGE_BYTES, '\n', rest.length - PAGE_BYTES)
                              : NULL;
        const size_t length = end ? (size_t)(end - rest.bytes) + 1 : rest.length;
        const Page page = page_describe((Text){rest.bytes, length}, offset);
        g_array_append_val(block->pages, page);
        rest = text_skip(rest, length);
        offset += length;
    }
}

/* A hole is in no page, and is taken out of the lines. */
static void cut_around_holes(Block *block, uint64_t offset)
{
    char *kept = block->lines->str;
    for (Text rest = text_of_string(block->lines); rest.length > 0;) {
        const Text hole = first_hole(rest);
        const size_t length = (size_t)(hole.bytes - rest.bytes);
        cut_pages(block, (Text){rest.bytes, length}, offset);
        if (kept != rest.bytes)
            memmove(kept, rest.bytes, length);
        kept += length;
        offset += length + hole.length;
        rest = text_skip(rest, length + hole.length);
    }
    g_string_truncate(block->lines, (size_t)(kept - block->lines->str));
}

static void scan_block(Worker *worker, Block *block, uint64_t offset)
{
    g_array_set_size(block->pages, 0);
    if (block->landmarks->len > 0)
        cut_at_landmarks(block, offset);
    else if (block->reader->transcoder)
        cut_pages(block, text_of_string(block->lines), offset);
    else
        cut_around_holes(block, offset);
    const LearningScanner *learning = block->reader->learning_scanner;
    if (learning && !worker->memory)
        worker->memory = learning->new_memory();
    if (learning)
        learning->scan(worker->memory, block->lines, block->records);
    else
        reader_scan(block->reader, block->lines, block->records);
}

static Block *claim_block(BlockScanner *scanner)
{
    g_mutex_lock(&scanner->lock);
    while (!scanner->stopping && scanner->claimed - scanner->released == RING_SIZE)
        g_cond_wait(&scanner->block_released, &scanner->lock);
    Block *block = scanner->stopping ? NULL : &scanner->ring[scanner->claimed++ % RING_SIZE];
    g_mutex_unlock(&scanner->lock);
    return block;
}

static void *work(void *data)
{
    Worker *worker = data;
    BlockScanner *scanner = worker->scanner;
    for (;;) {
        g_mutex_lock(&scanner->reading);
        Block *block = scanner->exhausted ? NULL : claim_block(scanner);
        const uint64_t offset = block ? read_block(scanner, block) : 0;
        g_mutex_unlock(&scanner->reading);
        if (!block)
            return NULL;

        if (block->reader)
            scan_block(worker, block, offset);
        g_mutex_lock(&scanner->lock);
        scanner->scanned[block - scanner->ring] = true;
        g_mutex_unlock(&scanner->lock);
        scanner->options.ready(scanner->options.ready_data);
    }
}

BlockScanner *block_scanner_new(ByteStream *stream, ScanOptions options)
{
    BlockScanner *scanner = g_new(BlockScanner, 1);
    *scanner = (BlockScanner){
        .options = options,
        .stream = stream,
        .reader = options.reader,
        .pacer = options.pacer,
    };
    line_splitter_init(&scanner->splitter);
    g_mutex_init(&scanner->reading);
    g_mutex_init(&scanner->lock);
    g_cond_init(&scanner->block_released);
    for (size_t i = 0; i < RING_SIZE; i++) {
        scanner->ring[i].lines = g_string_new(NULL);
        scanner->ring[i].pages = g_array_new(FALSE, FALSE, sizeof(Page));
        scanner->ring[i].landmarks = g_array_new(FALSE, FALSE, sizeof(Landmark));
        scanner->ring[i].records = g_byte_array_new();
    }
    const guint width = parallel_width();
    scanner->worker_count = MIN(width, WORKER_LIMIT);
    for (guint i = 0; i < scanner->worker_count; i++) {
        scanner->workers[i].scanner = scanner;
        scanner->workers[i].thread = g_thread_new("scan", work, &scanner->workers[i]);
    }
    return scanner;
}

void block_scanner_free(BlockScanner *scanner)
{
    g_mutex_lock(&scanner->lock);
    scanner->stopping = true;
    g_cond_broadcast(&scanner->block_released);
    g_mutex_unlock(&scanner->lock);
    byte_stream_interrupt(scanner->stream);
    for (guint i = 0; i < scanner->worker_count; i++) {
        g_thread_join(scanner->workers[i].thread);
        if (scanner->workers[i].memory)
            scanner->reader->learning_scanner->free_memory(scanner->workers[i].memory);
    }

    for (size_t i = 0; i < RING_SIZE; i++) {
        g_string_free(scanner->ring[i].lines, TRUE);
        g_array_unref(scanner->ring[i].pages);
        g_array_unref(scanner->ring[i].landmarks);
        g_byte_array_unref(scanner->ring[i].records);
        g_clear_error(&scanner->ring[i].error);
    }
    if (scanner->transcription)
        scanner->reader->transcoder->end(scanner->transcription);
    line_splitter_clear(&scanner->splitter);
    g_mutex_clear(&scanner->reading);
    g_mutex_clear(&scanner->lock);
    g_cond_clear(&scanner->block_released);
    g_free(scanner);
}

Block *block_scanner_next(BlockScanner *scanner)
{
    g_mutex_lock(&scanner->lock);
    const size_t next = scanner->released % RING_SIZE;
    Block *block = scanner->scanned[next] ? &scanner->ring[next] : NULL;
    g_mutex_unlock(&scanner->lock);
    return block;
}

void block_scanner_release(BlockScanner *scanner)
{
    g_mutex_lock(&scanner->lock);
    scanner->scanned[scanner->released++ % RING_SIZE] = false;
    g_mutex_unlock(&scanner->lock);
    g_cond_signal(&scanner->block_released);
}
