/* The commands that load logs and write something about them. */
#include "cli/cli.h"

#include "base/error.h"
#include "draw/picture.h"
#include "model/delivery_text.h"
#include "report/plain_text.h"
#include "report/records.h"
#include "report/writer.h"

static bool parse_with_format(Arguments *arguments, OutputFormat *format, const Command *command,
                              guint least_words, int argc, char **argv, GError **error)
{
    g_autofree char *name = NULL;
    const GOptionEntry options[] = {
        {"format", 0, 0, G_OPTION_ARG_STRING, &name, "text (the default), csv, json or jsonl",
         "FORMAT"},
        {0},
    };
    return arguments_parse(arguments, command, options, least_words, argc, argv, error) &&
           output_format_parse(name ? name : "text", format, error);
}

ExitStatus run_summary(const Command *command, int argc, char **argv, GError **error)
{
    g_auto(Arguments) arguments = {0};
    OutputFormat format = FORMAT_TEXT;
    if (!parse_with_format(&arguments, &format, command, 1, argc, argv, error))
        return EXIT_TROUBLE;
    g_autoptr(Workspace) workspace = load_logs(&arguments, arguments.words, error);
    if (!workspace)
        return EXIT_TROUBLE;
    if (format == FORMAT_TEXT) {
        plain_text_summary(stdout, workspace->run, workspace->timeline);
        return EXIT_FINE;
    }
    const Record blank = module_record_blank();
    const Record run = run_record(workspace->run);
    Writer *writer = writer_new(stdout, format, &blank, &run, "modules");
    for (guint i = 0; i < timeline_row_count(workspace->timeline); i++) {
        const Row *row = timeline_row(workspace->timeline, i);
        const Record module = module_record(workspace->run, row);
        if (row->module != SYMBOL_NONE)
            writer_add(writer, &module);
    }
    writer_finish(writer);
    return EXIT_FINE;
}

static bool write_deliveries(const Run *run, OutputFormat format, GError **error)
{
    Record record = delivery_record_blank();
    g_autoptr(GString) payload = g_string_new(NULL);
    Writer *writer = writer_new(stdout, format, &record, NULL, NULL);
    bool read = true;
    for (DeliveryId id = 1; read && id <= run->deliveries.count && !ferror(stdout); id++) {
        read = delivery_record(run, id, payload, &record, error);
        if (read)
            writer_add(writer, &record);
    }
    writer_finish(writer);
    return read;
}

ExitStatus run_search(const Command *command, int argc, char **argv, GError **error)
{
    g_auto(Arguments) arguments = {0};
    OutputFormat format = FORMAT_TEXT;
    if (!parse_with_format(&arguments, &format, command, 2, argc, argv, error) ||
        !query_check(arguments.words[0], error))
        return EXIT_TROUBLE;
    g_autoptr(Workspace) workspace = load_logs(&arguments, arguments.words + 1, error);
    if (!workspace)
        return EXIT_TROUBLE;
    const Run *run = workspace->run;
    if (!(format == FORMAT_TEXT ? plain_text_deliveries(stdout, run, error)
                                : write_deliveries(run, format, error)))
        return EXIT_TROUBLE;
    return run->deliveries.count > 0 ? EXIT_FINE : EXIT_NOTHING_FOUND;
}

static bool select_line(const Run *run, int line, PictureOptions *picture, GError **error)
{
    if (line > 0 && (LineNumber)line <= log_text_line_count(run->text))
        picture->selected = delivery_text_owner(run, (LineNumber)line);
    if (line == 0 || picture->selected != DELIVERY_NONE)
        return true;
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE, "There is no delivery on line %d.",
                line);
    return false;
}

ExitStatus run_render(const Command *command, int argc, char **argv, GError **error)
{
    g_auto(Arguments) arguments = {0};
    g_autofree char *path = NULL;
    g_autofree char *theme = NULL;
    int line = 0;
    PictureOptions picture = PICTURE_DEFAULTS;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &path, "The picture: a .png, .svg or .pdf",
         "FILE"},
        {"width", 0, 0, G_OPTION_ARG_INT, &picture.width, "In pixels (1500)", "N"},
        {"height", 0, 0, G_OPTION_ARG_INT, &picture.height, "In pixels (enough for all rows)", "N"},
        {"font-size", 0, 0, G_OPTION_ARG_INT, &picture.font_size,
         "In pixels; scales everything (13)", "N"},
        {"theme", 0, 0, G_OPTION_ARG_STRING, &theme, "light (the default) or dark", "NAME"},
        {"line", 0, 0, G_OPTION_ARG_INT, &line, "Select the delivery on this line", "N"},
        {0},
    };
    if (!arguments_parse(&arguments, command, options, 1, argc, argv, error))
        return EXIT_TROUBLE;
    if (!path) {
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                    "Say where the picture goes, as in \"-o chart.png\".");
        return EXIT_TROUBLE;
    }
    picture.path = path;
    picture.theme = theme ? theme : picture.theme;
    if (!picture_check(&picture, error))
        return EXIT_TROUBLE;
    g_autoptr(Workspace) workspace = load_logs(&arguments, arguments.words, error);
    return workspace && select_line(workspace->run, line, &picture, error) &&
                   picture_write(workspace->run, workspace->timeline, &picture, error)
               ? EXIT_FINE
               : EXIT_TROUBLE;
}
