/* Keeps every command's outputs off its inputs, and off other logs. */
#include "cli/cli.h"

#include "base/error.h"
#include "base/overwriting.h"
#include "readers/reader.h"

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

typedef struct {
    bool has_text, is_log, is_report, is_export;
} Contents;

static Contents contents_of(const char *path)
{
    Contents contents = {0};
    ByteStream *stream =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? byte_stream_open(path, false, NULL) : NULL;
    Text head;
    if (stream && byte_stream_read(stream, &head, NULL) && head.length > 0) {
        const gssize length = (gssize)head.length;
        contents = (Contents){.is_log = reader_recognising(text_without_mark(head), 0) != NULL,
                              .has_text = true,
                              .is_report = g_strstr_len(head.bytes, length, "<testsuite") != NULL,
                              .is_export =
                                  g_strstr_len(head.bytes, length, "\"cat\":\"runview\"") != NULL};
    }
    g_clear_pointer(&stream, byte_stream_free);
    return contents;
}

/* "--junit *.log" names a log as the output. A command may replace only what it writes itself. */
static bool replaces_log(const Command *command, const char *path, const char *first_log)
{
    if (g_str_equal(command->name, "extract"))
        return false;
    const Contents old = contents_of(path);
    if (!g_str_equal(command->name, "check"))
        return old.is_log && !(old.is_export && g_str_equal(command->name, "export"));
    /* A log that needs a pattern shows only by its name. */
    const char *extension = strrchr(path, '.');
    return old.has_text && !old.is_report &&
           (old.is_log || (first_log && extension && g_str_has_suffix(first_log, extension)));
}

bool outputs_spare_inputs(const Command *command, const GOptionEntry *options, GStrv logs,
                          GError **error)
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
        if (!g_str_equal(output->long_name, "dismissed") && replaces_log(command, path, *logs)) {
            g_set_error(
                error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                "--%s would replace %s, which is a log; name another file, or delete it first.",
                output->long_name, path);
            return false;
        }
    }
    return true;
}
