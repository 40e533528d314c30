#include "base/files.h"

#include "base/error.h"
#include "base/overwriting.h"
#include "base/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

struct Draft {
    char *path, *target, *temporary;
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
    if (output_replaces_guarded(path)) {
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                    "Cannot write %s: it is a log that is open. Name another file.", path);
        return NULL;
    }
    /* Renaming would replace a device or a pipe, and a link and not the file that it leads to. */
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    const bool direct = exists && !S_ISREG(old.st_mode);
    char resolved[PATH_MAX];
    const char *target = realpath(path, resolved) ? resolved : path;
    g_autofree char *temporary = direct ? NULL : g_strconcat(target, ".XXXXXX", NULL);
    const int descriptor = direct ? open(path, O_WRONLY | O_CLOEXEC) : scratch_file_new(temporary);
    if (descriptor < 0) {
        fail(path, error);
        return NULL;
    }
    if (exists && !direct)
        fchmod(descriptor, old.st_mode & ACCESSPERMS);
    const Draft draft = {g_strdup(path), g_strdup(target), g_steal_pointer(&temporary),
                         fdopen(descriptor, "w")};
    return g_memdup2(&draft, sizeof draft);
}

void draft_free(Draft *draft)
{
    fclose(draft->file);
    if (draft->temporary)
        scratch_remove(draft->temporary);
    g_free(draft->temporary);
    g_free(draft->target);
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
         (fsync(fileno(draft->file)) != 0 || rename(draft->temporary, draft->target) != 0)))
        return fail(draft->path, error);
    return true;
}

bool file_replace(const char *path, Text contents, GError **error)
{
    g_autoptr(Draft) draft = draft_new(path, error);
    if (draft)
        fwrite(contents.bytes, 1, contents.length, draft->file);
    return draft && draft_commit(draft, error);
}

bool file_check_form(const char *name, Text head, GError **error)
{
    const char *trouble = NULL;
    if (text_without_mark(head).length == 0)
        trouble = "is empty";
    else if (text_starts_with(head, text_of("\xff\xfe")) ||
             text_starts_with(head, text_of("\xfe\xff")))
        trouble = "is UTF-16 text; convert it with \"iconv -f UTF-16 -t UTF-8\"";
    else if (head.length >= 8 && head.bytes[0] && text_count((Text){head.bytes, 8}, '\0') == 4 &&
             !head.bytes[1] && head.bytes[2])
        trouble =
            "seems to be UTF-16 text; convert it with \"iconv -f UTF-16LE -t UTF-8\", or UTF-16BE";
    else if (text_count(head, '\n') <= 1 && text_count(head, '\r') > text_count(head, '\n'))
        trouble = "ends its lines with CR alone; convert it with \"tr '\\r' '\\n'\"";
    if (trouble)
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FORMAT, "%s %s.", name, trouble);
    return !trouble;
}

typedef enum { KEYS_IN_LOWER_CASE, KEYS_AS_WRITTEN } KeyCase;

static char *plain_name(const char *name)
{
    return g_strstrip(g_ascii_strdown(name, -1));
}

/* GLib finds this too, but prints a warning of its own if there are two. */
static bool has_single_backslash(const char *value)
{
    for (const char *at = strchr(value, '\\'); at; at = strchr(at + 2, '\\')) {
        if (!at[1] || !strchr("sntr\\", at[1]))
            return true;
    }
    return false;
}

static bool copy_value(GKeyFile *from, const char *group, const char *key, GKeyFile *to,
                       KeyCase key_case, GError **error)
{
    g_autofree char *plain_group = plain_name(group);
    g_autofree char *plain_key = key_case == KEYS_AS_WRITTEN ? g_strdup(key) : plain_name(key);
    g_autofree char *value = g_strchomp(g_key_file_get_value(from, group, key, NULL));
    g_key_file_set_value(to, *plain_group ? plain_group : group, plain_key, value);
    const char *trouble = !g_utf8_validate(value, -1, NULL) ? "is not UTF-8; save the file as UTF-8"
                          : has_single_backslash(value) ? "has a single backslash; write it as \\\\"
                                                        : NULL;
    if (trouble)
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FORMAT, "In [%s], the value of %s %s.",
                    group, key, trouble);
    return !trouble;
}

/* GLib keeps letter case and trailing spaces, which someone who edits the file does not mean. */
static GKeyFile *tidied(GKeyFile *file, KeyCase key_case, GError **error)
{
    g_autoptr(GKeyFile) tidy = g_key_file_new();
    g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);
    for (char **group = groups; *group; group++) {
        g_auto(GStrv) keys = g_key_file_get_keys(file, *group, NULL, NULL);
        for (char **key = keys; *key; key++) {
            if (!copy_value(file, *group, *key, tidy, key_case, error))
                return NULL;
        }
    }
    return g_steal_pointer(&tidy);
}

static GKeyFile *read_key_file(const char *path, KeyCase key_case, GError **error)
{
    g_autofree char *contents = NULL;
    gsize length = 0;
    if (!g_file_get_contents(path, &contents, &length, error) ||
        (length > 0 && !file_check_form(path, (Text){contents, length}, error)))
        return NULL;
    const Text text = text_without_mark((Text){contents, length});
    g_autoptr(GKeyFile) file = g_key_file_new();
    GKeyFile *tidy =
        g_key_file_load_from_data(file, text.bytes, text.length, G_KEY_FILE_NONE, error)
            ? tidied(file, key_case, error)
            : NULL;
    if (!tidy)
        g_prefix_error(error, "Cannot read %s: ", path);
    return tidy;
}

GKeyFile *key_file_read(const char *path, GError **error)
{
    return read_key_file(path, KEYS_IN_LOWER_CASE, error);
}

GKeyFile *key_file_read_cased(const char *path, GError **error)
{
    return read_key_file(path, KEYS_AS_WRITTEN, error);
}

bool key_file_write(const char *path, GKeyFile *file, GError **error)
{
    g_autofree char *data = g_key_file_to_data(file, NULL, NULL);
    g_autoptr(GString) contents = g_string_new(data);
    g_string_replace(contents, " \n", "\\s\n", 0);
    return file_replace(path, text_of_string(contents), error);
}
