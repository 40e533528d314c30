/* GLib builds its locks on futexes, in code that ThreadSanitizer does not watch. The linker's
 * --wrap sends our calls through these functions, which tell it what each one guarantees. */
#include <glib.h>
#include <sanitizer/tsan_interface.h>

// NOLINTBEGIN(bugprone-reserved-identifier)

/* The runtime has these, but no header does. */
void AnnotateIgnoreWritesBegin(const char *file, int line);
void AnnotateIgnoreWritesEnd(const char *file, int line);

#define WRAP(function)                                                                             \
    __typeof__(function) __real_##function;                                                        \
    __typeof__(function) __wrap_##function

WRAP(g_mutex_lock);
WRAP(g_mutex_unlock);
WRAP(g_mutex_clear);
WRAP(g_cond_wait);
WRAP(g_cond_wait_until);
WRAP(g_async_queue_push);
WRAP(g_async_queue_timeout_pop);
WRAP(g_once_impl);
WRAP(g_intern_string);
WRAP(g_quark_from_static_string);

static void note_locked(GMutex *mutex)
{
    __tsan_mutex_pre_lock(mutex, 0);
    __tsan_mutex_post_lock(mutex, 0, 0);
}

static void note_unlocking(GMutex *mutex)
{
    __tsan_mutex_pre_unlock(mutex, 0);
    __tsan_mutex_post_unlock(mutex, 0);
}

void __wrap_g_mutex_lock(GMutex *mutex)
{
    __real_g_mutex_lock(mutex);
    note_locked(mutex);
}

void __wrap_g_mutex_unlock(GMutex *mutex)
{
    note_unlocking(mutex);
    __real_g_mutex_unlock(mutex);
}

void __wrap_g_mutex_clear(GMutex *mutex)
{
    __tsan_mutex_destroy(mutex, 0);
    __real_g_mutex_clear(mutex);
}

void __wrap_g_cond_wait(GCond *condition, GMutex *mutex)
{
    note_unlocking(mutex);
    __real_g_cond_wait(condition, mutex);
    note_locked(mutex);
}

gboolean __wrap_g_cond_wait_until(GCond *condition, GMutex *mutex, gint64 deadline)
{
    note_unlocking(mutex);
    const gboolean signalled = __real_g_cond_wait_until(condition, mutex, deadline);
    note_locked(mutex);
    return signalled;
}

/* The queue's own link for the item is made after the release, under GLib's lock. */
void __wrap_g_async_queue_push(GAsyncQueue *queue, void *item)
{
    __tsan_release(queue);
    AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
    __real_g_async_queue_push(queue, item);
    AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
}

void *__wrap_g_async_queue_timeout_pop(GAsyncQueue *queue, guint64 timeout)
{
    void *item = __real_g_async_queue_timeout_pop(queue, timeout);
    if (item)
        __tsan_acquire(queue);
    return item;
}

typedef struct {
    GOnce *once;
    GThreadFunc make;
    void *argument;
} FirstCall;

/* g_once reads the status inline, where the sanitizer sees an acquire on its address. */
static void *make_and_release(void *data)
{
    const FirstCall *call = data;
    void *made = call->make(call->argument);
    __tsan_release((void *)&call->once->status);
    return made;
}

void *__wrap_g_once_impl(GOnce *once, GThreadFunc make, void *argument)
{
    void *made = __real_g_once_impl(once, make_and_release, &(FirstCall){once, make, argument});
    __tsan_acquire((void *)&once->status);
    return made;
}

/* These two share a table, and GLib's own lock on it. */
static GMutex quarks;

const char *__wrap_g_intern_string(const char *string)
{
    __wrap_g_mutex_lock(&quarks);
    const char *interned = __real_g_intern_string(string);
    __wrap_g_mutex_unlock(&quarks);
    return interned;
}

GQuark __wrap_g_quark_from_static_string(const char *string)
{
    __wrap_g_mutex_lock(&quarks);
    const GQuark quark = __real_g_quark_from_static_string(string);
    __wrap_g_mutex_unlock(&quarks);
    return quark;
}

// NOLINTEND(bugprone-reserved-identifier)
