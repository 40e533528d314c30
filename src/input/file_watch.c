#include "input/file_watch.h"

#include <poll.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    REMEMBERED_BYTES = 256,
    /* Network file systems report no changes, so there is a look now and then in any case. */
    LOOK_MILLISECONDS = 1000,
    /* A busy writer is read in batches, not after each of its lines. */
    GATHER_MILLISECONDS = 2,
};

struct FileWatch {
    char *path;
    int notifier; /* -1 if the system has none to spare */
    GString *tail;
    uint64_t end;
};

static void watch_paths(const FileWatch *watch)
{
    g_autofree char *folder = g_path_get_dirname(watch->path);
    inotify_add_watch(watch->notifier, folder, IN_CREATE | IN_MOVED_TO);
    inotify_add_watch(watch->notifier, watch->path, IN_MODIFY);
}

FileWatch *file_watch_new(const char *path)
{
    FileWatch *watch = g_new(FileWatch, 1);
    *watch =
        (FileWatch){g_strdup(path), inotify_init1(IN_NONBLOCK | IN_CLOEXEC), g_string_new(NULL), 0};
    watch_paths(watch);
    return watch;
}

void file_watch_free(FileWatch *watch)
{
    if (watch->notifier >= 0)
        close(watch->notifier);
    g_string_free(watch->tail, TRUE);
    g_free(watch->path);
    g_free(watch);
}

bool file_watch_wait(FileWatch *watch, int interrupt)
{
    struct pollfd waits[] = {{.fd = interrupt, .events = POLLIN},
                             {.fd = watch->notifier, .events = POLLIN}};
    poll(waits, G_N_ELEMENTS(waits), LOOK_MILLISECONDS);
    if (poll(waits, 1, GATHER_MILLISECONDS) > 0)
        return false;
    char events[4096];
    while (read(watch->notifier, events, sizeof events) > 0)
        continue;
    watch_paths(watch);
    return true;
}

void file_watch_note_read(FileWatch *watch, Text bytes)
{
    watch->end += bytes.length;
    text_append(watch->tail, text_skip(bytes, bytes.length - MIN(bytes.length, REMEMBERED_BYTES)));
    if (watch->tail->len > REMEMBERED_BYTES)
        g_string_erase(watch->tail, 0, (gssize)(watch->tail->len - REMEMBERED_BYTES));
}

bool file_watch_still_holds(const FileWatch *watch, int descriptor)
{
    char found[REMEMBERED_BYTES];
    const size_t length = watch->tail->len;
    return pread(descriptor, found, length, (off_t)(watch->end - length)) == (ssize_t)length &&
           memcmp(found, watch->tail->str, length) == 0;
}

bool file_watch_has_successor(const FileWatch *watch, int descriptor)
{
    struct stat named;
    struct stat opened;
    return stat(watch->path, &named) == 0 && fstat(descriptor, &opened) == 0 && named.st_size > 0 &&
           (named.st_ino != opened.st_ino || named.st_dev != opened.st_dev);
}
