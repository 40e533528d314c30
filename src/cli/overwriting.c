/* Keeps every command's outputs off its inputs. */
#include "cli/cli.h"

#include "base/error.h"
#include "base/overwriting.h"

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
            if (output_replaces(path, *log))
                return refuse(output, path, error);
        }
        for (const GOptionEntry *other = options; other->long_name; other++) {
            if (other != output && file_of(other) && output_replaces(path, file_of(other)))
                return refuse(output, path, error);
        }
    }
    return true;
}
