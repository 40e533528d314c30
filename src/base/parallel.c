#include "base/parallel.h"

#include <stdatomic.h>

typedef struct {
    guint count;
    ParallelPiece *piece;
    void *data;
    atomic_uint next;
    atomic_uint users; /* the last one frees it */
    GMutex lock;
    GCond all_done;
    guint done;
} Work;

guint parallel_width(void)
{
    const guint processors = g_get_num_processors();
    return MIN(processors, PARALLEL_LIMIT);
}

static void take_pieces(Work *work)
{
    guint taken = 0;
    for (guint index; (index = atomic_fetch_add(&work->next, 1)) < work->count; taken++)
        work->piece(work->data, index);
    g_mutex_lock(&work->lock);
    work->done += taken;
    if (work->done == work->count)
        g_cond_signal(&work->all_done);
    g_mutex_unlock(&work->lock);
}

static void leave(Work *work)
{
    if (atomic_fetch_sub(&work->users, 1) > 1)
        return;
    g_mutex_clear(&work->lock);
    g_cond_clear(&work->all_done);
    g_free(work);
}

static void *help(void *work)
{
    take_pieces(work);
    leave(work);
    return NULL;
}

/* It waits for the pieces and not for the threads: on a busy machine, one may get its first turn
 * milliseconds after all is done. */
void parallel_for(guint count, ParallelPiece *piece, void *data)
{
    const guint users = count > 1 ? MIN(count, parallel_width()) : 1;
    Work *work = g_new(Work, 1);
    *work = (Work){.count = count, .piece = piece, .data = data, .users = users};
    g_mutex_init(&work->lock);
    g_cond_init(&work->all_done);
    for (guint i = 1; i < users; i++)
        g_thread_unref(g_thread_new("parallel", help, work));
    take_pieces(work);
    g_mutex_lock(&work->lock);
    while (work->done < count)
        g_cond_wait(&work->all_done, &work->lock);
    g_mutex_unlock(&work->lock);
    leave(work);
}
