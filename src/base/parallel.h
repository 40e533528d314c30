/* Independent pieces of work, shared out among the processors. */
#pragma once

#include <glib.h>

enum { PARALLEL_LIMIT = 8 };

/* How many threads work at once. */
guint parallel_width(void);

typedef void ParallelPiece(void *data, guint index);

/* Does the pieces from 0 to `count - 1`, some on this thread, and returns when all are done. */
void parallel_for(guint count, ParallelPiece *piece, void *data);
