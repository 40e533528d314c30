#include "base/parallel.h"

#include <stdatomic.h>

typedef struct {
    guint count;
    ParallelPiece *piece;
    void *data;
    atomic_uint next;
} Work;

guint parallel_width(void)
{
    const guint processors = g_get_num_processors();
    return MIN(processors, PARALLEL_LIMIT);
}

static void *take_pieces(void *data)
{
    Work *work = data;
    for (guint index; (index = atomic_fetch_add(&work->next, 1)) < work->count;)
        work->piece(work->data, index);
    return NULL;
}

void parallel_for(guint count, ParallelPiece *piece, void *data)
{
    Work work = {.count = count, .piece = piece, .data = data};
    const guint width = count > 1 ? parallel_width() : 1;
    GThread *threads[PARALLEL_LIMIT] = {0};
    for (guint i = 1; i < MIN(count, width); i++)
        threads[i] = g_thread_new("parallel", take_pieces, &work);
    take_pieces(&work);
    for (guint i = 1; i < PARALLEL_LIMIT && threads[i]; i++)
        g_thread_join(threads[i]);
}
