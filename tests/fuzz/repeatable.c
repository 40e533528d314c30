/* Stands in for threads, the clock and the disk, through the linker's --wrap, so that an input
 * takes the same path every time, and takes it quickly. */
#include <glib.h>

// NOLINTBEGIN(bugprone-reserved-identifier)

/* Inputs are small, so a worker can do all its work before its owner goes on. */
GThread *__wrap_g_thread_new(const char *name, GThreadFunc work, void *data)
{
    static char finished;
    (void)name;
    work(data);
    return (GThread *)&finished;
}

void *__wrap_g_thread_join(GThread *thread)
{
    (void)thread;
    return NULL;
}

void __wrap_g_thread_unref(GThread *thread)
{
    (void)thread;
}

guint __wrap_g_get_num_processors(void)
{
    return 2;
}

gint64 __wrap_g_get_monotonic_time(void)
{
    static gint64 microseconds;
    return ++microseconds;
}

int __wrap_fsync(int descriptor)
{
    (void)descriptor;
    return 0;
}

/* GLib abandons its table of these each time it outgrows it, which would count as a leak. */
const char *__wrap_g_intern_string(const char *string)
{
    static GStringChunk *interned;
    if (!interned)
        interned = g_string_chunk_new(1 << 16);
    return string ? g_string_chunk_insert_const(interned, string) : NULL;
}

// NOLINTEND(bugprone-reserved-identifier)
