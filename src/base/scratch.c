#include "base/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>

/* Something may still be writing into a folder while it is emptied. */
enum { REMOVAL_TRIES = 5 };

static GMutex lock;
static GSList *paths;

int scratch_file_new(char *path)
{
    g_mutex_lock(&lock);
    const int descriptor = g_mkstemp_full(path, O_WRONLY | O_CLOEXEC, 0666);
    const int reason = errno;
    if (descriptor >= 0)
        paths = g_slist_prepend(paths, g_strdup(path));
    g_mutex_unlock(&lock);
    errno = reason;
    return descriptor;
}

char *scratch_folder_new(GError **error)
{
    g_mutex_lock(&lock);
    char *path = g_dir_make_tmp("runview-XXXXXX", error);
    if (path)
        paths = g_slist_prepend(paths, g_strdup(path));
    g_mutex_unlock(&lock);
    return path;
}

static void remove_whole(const char *path)
{
    for (int i = 0; i < REMOVAL_TRIES && g_remove(path) != 0 && errno == ENOTEMPTY; i++) {
        g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
        for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
            g_autofree char *file = g_build_filename(path, name, NULL);
            g_unlink(file);
        }
    }
}

void scratch_remove(const char *path)
{
    g_mutex_lock(&lock);
    GSList *link = g_slist_find_custom(paths, path, (GCompareFunc)g_strcmp0);
    if (link) {
        remove_whole(path);
        g_free(link->data);
        paths = g_slist_delete_link(paths, link);
    }
    g_mutex_unlock(&lock);
}

void scratch_abandon(void)
{
    g_mutex_lock(&lock);
    for (const GSList *link = paths; link; link = link->next)
        remove_whole(link->data);
}
