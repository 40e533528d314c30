#include "base/files.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

struct Draft {
    char *path, *temporary;
    FILE *file;
};

static bool fail(const char *path, GError **error)
{
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FILE, "Cannot write %s: %s.", path,
                g_strerror(errno));
    return false;
}

Draft *draft_new(const char *path, GError **error)
{
    /* Renaming over a device or a pipe would replace it, so those are written directly. */
    const bool direct =
        g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
    g_autofree char *temporary = direct ? NULL : g_strconcat(path, ".XXXXXX", NULL);
    const int descriptor = direct ? open(path, O_WRONLY | O_CLOEXEC)
                                  : g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        fail(path, error);
        return NULL;
    }
    const Draft draft = {g_strdup(path), g_steal_pointer(&temporary), fdopen(descriptor, "w")};
    return g_memdup2(&draft, sizeof draft);
}

void draft_free(Draft *draft)
{
    fclose(draft->file);
    if (draft->temporary)
        unlink(draft->temporary);
    g_free(draft->temporary);
    g_free(draft->path);
    g_free(draft);
}

FILE *draft_file(const Draft *draft)
{
    return draft->file;
}

bool draft_commit(Draft *draft, GError **error)
{
    if (fflush(draft->file) != 0 || ferror(draft->file) ||
        (draft->temporary &&
         (fsync(fileno(draft->file)) != 0 || rename(draft->temporary, draft->path) != 0)))
        return fail(draft->path, error);
    g_clear_pointer(&draft->temporary, g_free);
    return true;
}

bool file_replace(const char *path, Text contents, GError **error)
{
    g_autoptr(Draft) draft = draft_new(path, error);
    if (draft)
        fwrite(contents.bytes, 1, contents.length, draft->file);
    return draft && draft_commit(draft, error);
}

GKeyFile *key_file_read(const char *path, GError **error)
{
    g_autofree char *contents = NULL;
    gsize length = 0;
    g_autoptr(GKeyFile) file = g_key_file_new();
    if (!g_file_get_contents(path, &contents, &length, error))
        return NULL;
    const Text text = text_without_mark((Text){contents, length});
    if (g_key_file_load_from_data(file, text.bytes, text.length, G_KEY_FILE_NONE, error))
        return g_steal_pointer(&file);
    g_prefix_error(error, "Cannot read %s: ", path);
    return NULL;
}
