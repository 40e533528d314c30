#include "inputs.h"

#include <glib/gstdio.h>

Text take_part(Text *input)
{
    const char *end = memchr(input->bytes, '\f', input->length);
    const Text part = {input->bytes, end ? (size_t)(end - input->bytes) : input->length};
    *input = text_skip(*input, part.length + (end != NULL));
    return part;
}

char *take_string(Text *input)
{
    const Text part = take_part(input);
    return g_strndup(part.bytes, part.length);
}

const char *input_folder(void)
{
    static const char *folder;
    if (!folder)
        folder = g_dir_make_tmp("runview-fuzz-XXXXXX", NULL);
    g_assert_nonnull(folder);
    return folder;
}

const char *input_file(const char *name, Text contents)
{
    g_autofree char *path = g_build_filename(input_folder(), name, NULL);
    g_remove(path);
    g_assert_true(g_file_set_contents_full(path, contents.bytes, (gssize)contents.length,
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return g_intern_string(path);
}

Workspace *load_parts(Text logs, const LoadOptions *options)
{
    static const char *const names[] = {"a.log", "b.log", "c.log.1", "c.log"};
    const char *paths[G_N_ELEMENTS(names) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(names) && (i == 0 || logs.length > 0); i++)
        paths[i] = input_file(names[i], take_part(&logs));
    g_autoptr(GError) error = NULL;
    g_autoptr(Workspace) workspace = workspace_open(paths, options, NULL, NULL, &error);
    LoadStatus status = workspace ? LOAD_PROGRESSED : LOAD_FAILED;
    while (status != LOAD_FINISHED && status != LOAD_FAILED)
        status = workspace_step(workspace, G_USEC_PER_SEC, &error);
    g_assert_true((status == LOAD_FAILED) == (error != NULL));
    return error ? NULL : g_steal_pointer(&workspace);
}

static void append_sample(GString *parts, const char *name, int lines)
{
    g_autofree char *path = g_build_filename(SAMPLE_LOGS, name, NULL);
    g_autofree char *contents = NULL;
    g_assert_true(g_file_get_contents(path, &contents, NULL, NULL));
    for (Text rest = text_of(contents); lines-- > 0;)
        text_append(parts, text_take_line(&rest));
    g_string_append_c(parts, '\f');
}

Text sample_parts(void)
{
    static GString *parts;
    if (!parts) {
        parts = g_string_new(NULL);
        append_sample(parts, "backlog.log", 150);
        append_sample(parts, "plans/ripple.plan", 50);
    }
    return text_of_string(parts);
}

Workspace *load_parts_or_sample(Text logs)
{
    static Workspace *sample;
    if (logs.length > 0)
        return load_parts(logs, &(LoadOptions){0});
    if (!sample)
        sample = load_parts(sample_parts(), &(LoadOptions){0});
    g_assert_nonnull(sample);
    return workspace_ref(sample);
}
