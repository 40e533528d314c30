/* Keeps every command's outputs off its inputs. */
#include "cli/cli.h"

#include "base/error.h"

#include <sys/stat.h>
#include <unistd.h>

/* NULL unless the option names a file and was given. */
static const char *file_of(const GOptionEntry *option)
{
    const bool names_file =
        option->arg == G_OPTION_ARG_FILENAME && g_strcmp0(option->arg_description, "FILE") == 0;
    return names_file ? *(char **)option->arg_data : NULL;
}

static bool is_output(const GOptionEntry *option)
{
    static const char *const names[] = {"output", "junit", "dismissed", NULL};
    return g_strv_contains(names, option->long_name);
}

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

static bool replaces(const char *output, const char *input)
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

static bool refuse(const GOptionEntry *output, const char *victim, GError **error)
{
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                "--%s would replace %s, which this command reads; name another file.",
                output->long_name, victim);
    return false;
}

bool outputs_spare_inputs(const GOptionEntry *options, GStrv logs, GError **error)
{
    for (const GOptionEntry *output = options; output->long_name; output++) {
        const char *path = is_output(output) ? file_of(output) : NULL;
        if (!path || g_str_equal(path, "-"))
            continue;
        for (char **log = logs; *log; log++) {
            if (replaces(path, *log))
                return refuse(output, path, error);
        }
        for (const GOptionEntry *other = options; other->long_name; other++) {
            if (other != output && file_of(other) && replaces(path, file_of(other)))
                return refuse(output, path, error);
        }
    }
    return true;
}
