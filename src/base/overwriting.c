#include "base/overwriting.h"

#include <sys/stat.h>
#include <unistd.h>

static GMutex lock;
static GSList *guarded; /* of paths */

static bool is_file(const char *path, const struct stat *wanted)
{
    struct stat status;
    return stat(path, &status) == 0 && status.st_dev == wanted->st_dev &&
           status.st_ino == wanted->st_ino;
}

/* A trace is a folder, and all that it holds is input. */
static bool lies_in(const char *path, const struct stat *input)
{
    g_autofree char *place = g_canonicalize_filename(path, NULL);
    for (char *slash = strrchr(place, '/'); slash && slash > place; slash = strrchr(place, '/')) {
        *slash = '\0';
        if (is_file(place, input))
            return true;
    }
    return false;
}

bool output_replaces(const char *output, const char *input)
{
    struct stat status;
    if ((g_str_equal(input, "-") ? fstat(STDIN_FILENO, &status) : stat(input, &status)) != 0) {
        g_autofree char *written = g_canonicalize_filename(output, NULL);
        g_autofree char *read = g_canonicalize_filename(input, NULL);
        return g_str_equal(written, read);
    }
    return g_file_test(output, G_FILE_TEST_IS_REGULAR) &&
           (is_file(output, &status) || lies_in(output, &status));
}

char *input_guard(const char *input)
{
    char *path = g_canonicalize_filename(input, NULL);
    g_mutex_lock(&lock);
    guarded = g_slist_prepend(guarded, path);
    g_mutex_unlock(&lock);
    return path;
}

void input_unguard(char *guard)
{
    g_mutex_lock(&lock);
    guarded = g_slist_remove(guarded, guard);
    g_mutex_unlock(&lock);
    g_free(guard);
}

bool output_replaces_guarded(const char *output)
{
    g_mutex_lock(&lock);
    const GSList *input = guarded;
    while (input && !output_replaces(output, input->data))
        input = input->next;
    g_mutex_unlock(&lock);
    return input != NULL;
}
