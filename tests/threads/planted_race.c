/* Two threads count, under a GMutex or, with any argument, under one each. ThreadSanitizer must
 * pass the first and report the second, or its silence on the other tests means nothing. */
#include <glib.h>

static int counted;

static void *count(void *mutex)
{
    g_mutex_lock(mutex);
    counted++;
    g_mutex_unlock(mutex);
    return NULL;
}

int main(int argc, char **argv)
{
    static GMutex mutexes[2];
    (void)argv;
    GThread *other = g_thread_new("count", count, &mutexes[argc > 1]);
    /* The sanitizer can miss two accesses at the very same moment. */
    g_usleep(G_USEC_PER_SEC / 10);
    count(&mutexes[0]);
    g_thread_join(other);
    return counted != 2;
}
