/* Reads logs into a run one after another. One that goes on where the last stopped, like the next
 * piece of a rotated log, is linked as part of it. */
#pragma once

#include "readers/block_scanner.h"

typedef enum {
    LOAD_PROGRESSED,
    LOAD_WAITING, /* no block was ready */
    LOAD_FINISHED,
    LOAD_FAILED,
} LoadStatus;

typedef struct Feed Feed;

/* Borrows the run, the options and the clock, which is NULL unless the logs are replayed. */
Feed *feed_new(Run *run, const LoadOptions *options, ScanOptions scan, ReplayClock *replay);

/* May be called early: the run then keeps what was read. */
void feed_free(Feed *feed);

/* `pieces` are the paths of one log, oldest first. If logs are followed, it is the newest. */
bool feed_add_log(Feed *feed, const GPtrArray *pieces, GError **error);

/* Adds one block to the run, if one is ready. */
LoadStatus feed_step(Feed *feed, GError **error);

typedef struct {
    uint64_t done, total; /* bytes before decompression */
    uint64_t backlog;     /* bytes that wait to be read now */
    bool unbounded;       /* whether a pipe is being read */
    bool holds_back;      /* a reader waits for a live log to pause */
} LoadProgress;

void feed_add_progress(const Feed *feed, LoadProgress *progress);
