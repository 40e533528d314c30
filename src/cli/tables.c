/* The commands that print a table about a whole run: summary, stats and tree. */
#include "cli/cli.h"

#include "report/figures.h"
#include "report/plain_text.h"
#include "report/plan_records.h"
#include "report/plan_text.h"
#include "report/records.h"
#include "report/traces.h"

/* A table has room for one list: the modules, or else the timelines. */
static void write_summary(const Workspace *workspace, const Diagnosis *diagnosis,
                          OutputFormat format)
{
    const Run *run = workspace->run;
    const bool lists_timelines = diagnosis && (format != FORMAT_CSV || run_is_only_plan(run));
    Record outer = run_record(run);
    g_auto(Words) words = words_new(diagnosis ? diagnosis->playhead : NULL);
    const Record plan = diagnosis ? plan_record(&words, diagnosis) : (Record){0};
    for (size_t i = 0; i < plan.count; i++)
        record_add(&outer, plan.fields[i].name, plan.fields[i].value);
    const Record blank =
        lists_timelines ? timeline_record(diagnosis->playhead, G_MAXUINT) : module_record_blank();
    Writer *writer = writer_new(stdout, format, &blank, &outer, "modules");
    for (guint i = 0; i < timeline_row_count(workspace->timeline); i++) {
        const Row *row = timeline_row(workspace->timeline, i);
        const Record module = module_record(run, row);
        if (row->module != SYMBOL_NONE)
            writer_add(writer, &module);
    }
    if (lists_timelines)
        writer_next_array(writer, "timelines");
    for (guint i = 0; lists_timelines && i < run->plan->timelines->len; i++) {
        const Record timeline = timeline_record(diagnosis->playhead, i);
        writer_add(writer, &timeline);
    }
    writer_finish(writer);
}

ExitStatus run_summary(const Command *command, int argc, char **argv, GError **error)
{
    g_auto(Arguments) arguments = {0};
    if (!arguments_parse(&arguments, command, NULL, argc, argv, error))
        return EXIT_TROUBLE;
    g_autoptr(Workspace) workspace = open_logs(&arguments, arguments.words, error);
    if (!workspace)
        return EXIT_TROUBLE;
    workspace->upkeep = KEEP_TOTALS;
    if (!finish_loading(workspace, "Summing up", error))
        return EXIT_TROUBLE;
    g_autoptr(Diagnosis) diagnosis =
        workspace->run->plan ? diagnosis_at(workspace->run, NANOS_FOREVER, (WhatIf){0}) : NULL;
    if (arguments.format != FORMAT_TEXT) {
        write_summary(workspace, diagnosis, arguments.format);
        return EXIT_FINE;
    }
    if (!run_is_only_plan(workspace->run))
        plain_text_summary(stdout, workspace->run, workspace->timeline);
    if (diagnosis && !run_is_only_plan(workspace->run))
        putchar('\n');
    if (diagnosis)
        plan_text_summary(stdout, diagnosis);
    return EXIT_FINE;
}

static bool search_optional_query(Found *found, const Arguments *arguments, GError **error)
{
    GStrv paths = NULL;
    const char *query = arguments_optional_query(arguments, &paths);
    return load_and_search(found, arguments, query, paths, error);
}

/* An empty table prints as nothing at all. */
static void explain_emptiness(const Found *found)
{
    if (run_is_only_plan(found->workspace->run))
        complain("A plan has no deliveries; \"runview plan\" describes it.");
    else if (run_listed_count(found->workspace->run) == 0)
        complain("No deliveries were loaded.");
    else if (bitset_next(matches_set(found->matches), NULL, 0) == BITSET_END)
        complain("No delivery matches the query.");
    else
        complain("No tree begins with a delivery that matches; each has a cause.");
}

ExitStatus run_stats(const Command *command, int argc, char **argv, GError **error)
{
    g_auto(Arguments) arguments = {0};
    g_auto(Found) found = {0};
    g_autofree char *by = NULL;
    Grouping grouping = GROUP_BY_MESSAGE;
    const GOptionEntry options[] = {
        {"by", 0, 0, G_OPTION_ARG_STRING, &by, "What a row stands for (message)",
         "message|name|link|module"},
        {0},
    };
    if (!arguments_parse(&arguments, command, options, argc, argv, error) ||
        (by && !grouping_parse(by, &grouping, error)) ||
        !search_optional_query(&found, &arguments, error))
        return EXIT_TROUBLE;
    const Run *run = found.workspace->run;
    status_line_begin("Counting");
    g_autoptr(GArray) groups = statistics_compute(run, found.matches, grouping);
    if (groups->len == 0)
        explain_emptiness(&found);
    Record record = statistics_record(run, &(GroupStatistics){0}, grouping);
    Writer *writer = writer_new(stdout, arguments.format, &record, NULL, NULL);
    for (guint i = 0; i < groups->len; i++) {
        record = statistics_record(run, &g_array_index(groups, GroupStatistics, i), grouping);
        writer_add(writer, &record);
    }
    writer_finish(writer);
    return EXIT_FINE;
}

ExitStatus run_tree(const Command *command, int argc, char **argv, GError **error)
{
    g_auto(Arguments) arguments = {0};
    g_auto(Found) found = {0};
    if (!arguments_parse(&arguments, command, NULL, argc, argv, error) ||
        !search_optional_query(&found, &arguments, error))
        return EXIT_TROUBLE;
    status_line_begin("Comparing trees");
    g_autoptr(Shapes) shapes = shapes_new(found.workspace->run, matches_set(found.matches));
    if (shapes->shapes->len == 0)
        explain_emptiness(&found);
    g_autoptr(GString) difference = g_string_new(NULL);
    Record record = shape_record(shapes, NULL, difference);
    Writer *writer = writer_new(stdout, arguments.format, &record, NULL, NULL);
    for (guint i = 0; i < shapes->shapes->len; i++) {
        record = shape_record(shapes, shapes->shapes->pdata[i], difference);
        writer_add(writer, &record);
    }
    writer_finish(writer);
    return EXIT_FINE;
}
