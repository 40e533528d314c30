/* Reads one log and scans it on worker threads, and hands the blocks to one owner thread in order.
 */
#pragma once

#include "input/byte_stream.h"
#include "readers/pacer.h"

typedef struct {
    const Reader *reader; /* NULL if the format was not recognised */
    GString *lines;
    GArray *pages;     /* of Page */
    GArray *landmarks; /* of Landmark; empty unless the pages are to be made again from the file */
    GByteArray *records;
    uint64_t consumed; /* of the stream's size */
    bool last;
    GError *error; /* why the last block is the last, unless the log just ended */
} Block;

/* Called on a worker thread when a block has become ready. */
typedef void BlockReady(void *data);

typedef struct BlockScanner BlockScanner;

typedef struct {
    const Reader *reader; /* NULL to recognise the format */
    Pacer *pacer;         /* borrowed; NULL to read at full speed */
    BlockReady *ready;
    void *ready_data;
} ScanOptions;

/* Borrows the stream. */
BlockScanner *block_scanner_new(ByteStream *stream, ScanOptions options);

/* Stops the workers and waits for them. */
void block_scanner_free(BlockScanner *scanner);

/* The next block, or NULL if it is not ready. It is the caller's until it is released. */
Block *block_scanner_next(BlockScanner *scanner);
void block_scanner_release(BlockScanner *scanner);
