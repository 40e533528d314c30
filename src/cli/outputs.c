/* The commands that write a file: render, plot, extract and export. */
#include "cli/cli.h"

#include "analysis/excerpt.h"
#include "analysis/plan/explanation.h"
#include "analysis/plan/plan_clock.h"
#include "analysis/plan/token_lists.h"
#include "draw/picture.h"
#include "model/delivery_text.h"
#include "report/chrome_export.h"
#include "report/figures.h"

enum { HISTOGRAM_BINS = 40 };

typedef struct {
    PictureOptions options;
    char *path, *theme, *line, *at;
} Picture;

static void picture_clear(Picture *picture)
{
    g_free(picture->path);
    g_free(picture->theme);
    g_free(picture->line);
    g_free(picture->at);
    g_clear_pointer(&picture->options.playhead, playhead_unref);
    picture_options_clear(&picture->options);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Picture, picture_clear)

static bool parse_with_picture(Arguments *arguments, Picture *picture, const Command *command,
                               const GOptionEntry *own, int argc, char **argv, GError **error)
{
    PictureOptions *options = &picture->options;
    const GOptionEntry shared[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &picture->path,
         "The picture: a .png, .svg or .pdf", "FILE"},
        {"width", 0, 0, G_OPTION_ARG_INT, &options->width, "In pixels (1500)", "N"},
        {"height", 0, 0, G_OPTION_ARG_INT, &options->height, "In pixels (to suit the contents)",
         "N"},
        {"font-size", 0, 0, G_OPTION_ARG_INT, &options->font_size,
         "In pixels; scales everything (13)", "N"},
        {"theme", 0, 0, G_OPTION_ARG_STRING, &picture->theme, "The colours (light)", "light|dark"},
        {"line", 0, 0, G_OPTION_ARG_FILENAME, &picture->line, "Select the delivery on this line",
         "[FILE:]N"},
    };
    g_autoptr(GArray) entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    g_array_append_vals(entries, shared, G_N_ELEMENTS(shared));
    options_append(entries, own);
    if (!arguments_parse(arguments, command, &g_array_index(entries, GOptionEntry, 0), argc, argv,
                         error))
        return false;
    options->path = picture->path;
    options->theme = picture->theme ? picture->theme : options->theme;
    return !options->path || picture_check(options, error);
}

static void stress_steps(PictureOptions *options, const GArray *steps)
{
    for (guint i = 0; i < steps->len; i++) {
        const Step *step = &g_array_index(steps, Step, i);
        g_array_append_vals(options->tokens, step->tokens->data, step->tokens->len);
        g_array_append_vals(options->constraints, step->constraints->data, step->constraints->len);
    }
}

/* Shows what the line declares, and why that is broken; without a line, the first problem. */
static bool pose_plan(Picture *picture, const Run *run, GError **error)
{
    PictureOptions *options = &picture->options;
    Nanos at = NANOS_FOREVER;
    if (picture->at && (!needs_plan(run, error) || !plan_time_parse(run, picture->at, &at, error)))
        return false;
    if (!run->plan)
        return true;
    g_autoptr(Diagnosis) diagnosis = diagnosis_at(run, at, (WhatIf){0});
    const LineNumber line =
        picture->line ? log_text_find_line(run->text, picture->line, NULL) : LINE_NONE;
    options->playhead = playhead_ref(diagnosis->playhead);
    options->token = line == LINE_NONE ? TOKEN_NONE : plan_token_at_line(options->playhead, line);
    options->tokens = g_array_new(FALSE, FALSE, sizeof(TokenId));
    options->constraints = plan_constraints_at_line(options->playhead, line);
    if (options->token != TOKEN_NONE || options->constraints->len > 0)
        g_clear_pointer(&picture->line, g_free);
    g_auto(Words) words = words_new(options->playhead);
    g_autoptr(GArray) broken = violations_of_token(diagnosis, options->token);
    g_autoptr(GArray) steps = NULL;
    if (broken->len > 0)
        steps = explain_violation(&words, diagnosis, g_array_index(broken, guint, 0));
    else if (line == LINE_NONE && diagnosis->problems->len > 0)
        steps = explain_problem(&words, diagnosis, 0);
    if (steps)
        stress_steps(options, steps);
    return true;
}

static bool select_line(Picture *picture, const Run *run, GError **error)
{
    if (picture->line)
        picture->options.selected = delivery_text_find(run, picture->line, error);
    return !picture->line || picture->options.selected != DELIVERY_NONE;
}

/* A query for what any of them matches. Each is checked alone, so that a mistake is pointed at. */
static char *join_queries(const Run *run, GStrv queries, GError **error)
{
    g_autoptr(GString) joined = g_string_new(queries ? "" : "id<0");
    for (; queries && *queries; queries++) {
        g_autoptr(Matches) checked = compile_query(run, *queries, error);
        if (!checked)
            return NULL;
        g_string_append_printf(joined, "%s%s", joined->len > 0 ? " or " : "",
                               *g_strstrip(*queries) ? *queries : "id>0");
    }
    return g_strdup(joined->str);
}

ExitStatus run_render(const Command *command, int argc, char **argv, GError **error)
{
    g_auto(Arguments) arguments = {0};
    g_auto(Found) found = {0};
    g_auto(Picture) picture = {.options = PICTURE_DEFAULTS};
    g_auto(GStrv) hide = NULL;
    g_auto(GStrv) mark = NULL;
    gboolean happened_before = FALSE;
    const GOptionEntry options[] = {
        {"hide", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &hide,
         "Leave out the deliveries that match; may be repeated", "QUERY"},
        {"mark", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &mark,
         "Underline the deliveries that match; may be repeated", "QUERY"},
        {"happened-before", 0, 0, G_OPTION_ARG_NONE, &happened_before,
         "Shade the selection's past and future", NULL},
        {"at", 0, 0, G_OPTION_ARG_STRING, &picture.at, "Show a plan as it stood at this time", "T"},
        {0},
    };
    if (!parse_with_picture(&arguments, &picture, command, options, argc, argv, error))
        return EXIT_TROUBLE;
    found.workspace = picture_check(&picture.options, error)
                          ? open_logs(&arguments, arguments.words, error)
                          : NULL;
    if (!found.workspace)
        return EXIT_TROUBLE;
    found.workspace->upkeep = KEEP_CHART;
    g_autofree char *marked = join_queries(found.workspace->run, mark, error);
    g_autofree char *hidden = marked ? join_queries(found.workspace->run, hide, error) : NULL;
    found.matches = hidden ? compile_query(found.workspace->run, marked, error) : NULL;
    if (!found.matches || !finish_loading(found.workspace, "Drawing", error) ||
        !matches_finish(found.matches, error) ||
        !pose_plan(&picture, found.workspace->run, error) ||
        !select_line(&picture, found.workspace->run, error))
        return EXIT_TROUBLE;
    /* The key is one that no view's own list has. */
    if (hide)
        g_key_file_set_string(arguments.view_file, "hidden queries", "0 --hide", hidden);
    picture.options.hits = found.matches;
    picture.options.marked = g_steal_pointer(&marked);
    picture.options.tracing = happened_before ? TRACING_ORDER : TRACING_CAUSES;
    return picture_write(found.workspace->run, found.workspace->timeline,
                         view_new(arguments.view_file, NULL), &picture.options, error)
               ? EXIT_FINE
               : EXIT_TROUBLE;
}

static void print_series(const Series *series, bool histogram, OutputFormat format)
{
    g_autoptr(GArray) bins = histogram ? series_histogram(series, HISTOGRAM_BINS) : NULL;
    Record record = bins ? bin_record(series, NULL) : point_record(series, NULL);
    Writer *writer = writer_new(stdout, format, &record, NULL, NULL);
    writer_use_clock(writer, series->run);
    for (guint i = 0; i < (bins ? bins : series->points)->len; i++) {
        record = bins ? bin_record(series, &g_array_index(bins, Bin, i))
                      : point_record(series, series_point(series, i));
        writer_add(writer, &record);
    }
    writer_finish(writer);
}

ExitStatus run_plot(const Command *command, int argc, char **argv, GError **error)
{
    g_auto(Arguments) arguments = {0};
    g_auto(Found) found = {0};
    g_auto(Picture) picture = {.options = PICTURE_DEFAULTS};
    gboolean histogram = FALSE;
    const GOptionEntry options[] = {
        {"histogram", 0, 0, G_OPTION_ARG_NONE, &histogram,
         "Count the values instead of showing them over time", NULL},
        {0},
    };
    if (!parse_with_picture(&arguments, &picture, command, options, argc, argv, error) ||
        !load_and_search(&found, &arguments, arguments.words[1], arguments.words + 2, error) ||
        !select_line(&picture, found.workspace->run, error))
        return EXIT_TROUBLE;
    status_line_begin("Plotting");
    g_autoptr(Series) series =
        series_of_matches(found.workspace->run, found.matches, arguments.words[0], error);
    if (!series ||
        (picture.path && !picture_write_plot(series, histogram, &picture.options, error)))
        return EXIT_TROUBLE;
    if (!picture.path)
        print_series(series, histogram, arguments.format);
    if (series->points->len == 0)
        hint(matches_count(found.matches) == 0 ? "No delivery matches."
                                               : "None of the matching deliveries has that value.");
    return series->points->len > 0 ? EXIT_FINE : EXIT_NOTHING_FOUND;
}

ExitStatus run_extract(const Command *command, int argc, char **argv, GError **error)
{
    g_auto(Arguments) arguments = {0};
    g_autofree char *path = NULL;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &path, "The new log", "FILE"},
        {0},
    };
    if (!arguments_parse(&arguments, command, options, argc, argv, error))
        return EXIT_TROUBLE;
    if (!path)
        return usage_error(error, "Say where the new log goes, as in \"-o part.log\".");
    g_autoptr(Workspace) workspace = load_logs(&arguments, arguments.words, "Writing", error);
    return workspace && excerpt_write(workspace, (Interval){0, 0}, path, error) ? EXIT_FINE
                                                                                : EXIT_TROUBLE;
}

ExitStatus run_export(const Command *command, int argc, char **argv, GError **error)
{
    g_auto(Arguments) arguments = {0};
    g_autofree char *path = NULL;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &path, "The trace, or - for standard output",
         "FILE"},
        {0},
    };
    if (!arguments_parse(&arguments, command, options, argc, argv, error))
        return EXIT_TROUBLE;
    if (!path)
        return usage_error(error, "Say where the trace goes, as in \"-o run.json\".");
    g_autoptr(Workspace) workspace = load_logs(&arguments, arguments.words, "Writing", error);
    return workspace && chrome_export(workspace->run, path, error) ? EXIT_FINE : EXIT_TROUBLE;
}
