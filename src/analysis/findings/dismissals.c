#include "analysis/findings/dismissals.h"

#include "base/error.h"
#include "base/files.h"

#define HEADER_GROUP "runview"
#define KEYS_GROUP "dismissed"
enum { FILE_FORMAT = 1 };

struct Dismissals {
    char *path;
    GKeyFile *file;
};

static GKeyFile *empty_file(void)
{
    GKeyFile *file = g_key_file_new();
    g_key_file_set_integer(file, HEADER_GROUP, "format", FILE_FORMAT);
    return file;
}

static GKeyFile *read_file(const char *path, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return empty_file();
    g_autoptr(GKeyFile) file = key_file_read_cased(path, error);
    if (!file)
        return NULL;
    gsize groups = 0;
    g_strfreev(g_key_file_get_groups(file, &groups));
    if (groups == 0)
        return empty_file();
    const int format = g_key_file_get_integer(file, HEADER_GROUP, "format", NULL);
    if (format == FILE_FORMAT && (groups == 1 || g_key_file_has_group(file, KEYS_GROUP)))
        return g_steal_pointer(&file);
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FORMAT,
                format > FILE_FORMAT ? "%s was written by a newer runview."
                                     : "%s is not a list of dismissed findings.",
                path);
    return NULL;
}

Dismissals *dismissals_open(const char *path, GError **error)
{
    GKeyFile *file = read_file(path, error);
    return file ? g_memdup2(&(Dismissals){g_strdup(path), file}, sizeof(Dismissals)) : NULL;
}

void dismissals_free(Dismissals *dismissals)
{
    g_key_file_unref(dismissals->file);
    g_free(dismissals->path);
    g_free(dismissals);
}

bool dismissals_hold(const Dismissals *dismissals, const char *key)
{
    return g_key_file_has_key(dismissals->file, KEYS_GROUP, key, NULL);
}

bool dismissals_set(Dismissals *dismissals, const char *key, const char *note, GError **error)
{
    if (!g_regex_match_simple("^[a-z_-]+(/[A-Za-z0-9._~%-]*){2,3}\\z", key, G_REGEX_RAW, 0)) {
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                    "\"%s\" is not the key of a finding.", key);
        return false;
    }
    g_autoptr(GKeyFile) file = read_file(dismissals->path, error);
    if (!file)
        return false;
    if (note)
        g_key_file_set_string(file, KEYS_GROUP, key, note);
    else
        g_key_file_remove_key(file, KEYS_GROUP, key, NULL);
    g_autofree char *folder = g_path_get_dirname(dismissals->path);
    g_autofree char *contents = g_key_file_to_data(file, NULL, NULL);
    g_mkdir_with_parents(folder, 0777);
    if (!file_replace(dismissals->path, text_of(contents), error))
        return false;
    g_key_file_unref(dismissals->file);
    dismissals->file = g_steal_pointer(&file);
    return true;
}
