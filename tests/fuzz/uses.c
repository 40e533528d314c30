#include "uses.h"

#include "analysis/causality.h"
#include "analysis/excerpt.h"
#include "analysis/flow.h"
#include "analysis/lineage.h"
#include "analysis/rules/learn.h"
#include "analysis/shapes.h"
#include "analysis/statistics.h"
#include "draw/chart.h"
#include "energy/log_profile.h"
#include "inputs.h"
#include "report/changes.h"
#include "report/chrome_export.h"
#include "report/findings.h"
#include "report/plan_text.h"
#include "report/records.h"
#include "report/rules.h"
#include "report/summary.h"
#include "report/writer.h"

enum { CHART_WIDTH = 400, CHART_HEIGHT = 300, LISTED_LIMIT = 20 };

FILE *discarded_output(void)
{
    static FILE *file;
    if (!file)
        file = fopen("/dev/null", "we");
    return file;
}

bool is_one_in(unsigned count, Text input)
{
    return input.length % count == 0;
}

static void list_deliveries(const Run *run)
{
    const uint32_t count = run->deliveries.count;
    const Record blank = delivery_record_blank();
    Writer *writer = writer_new(discarded_output(), count % (FORMAT_JSONL + 1), &blank, NULL, NULL);
    writer_use_clock(writer, run);
    g_autoptr(GString) payload = g_string_new(NULL);
    for (DeliveryId id = 1; id <= count; id += 1 + count / LISTED_LIMIT) {
        Record record;
        g_assert_true(delivery_record(run, id, payload, &record, NULL));
        writer_add(writer, &record);
        g_array_unref(flow_causes(run, id));
        flow_own_time(run, id);
    }
    writer_finish(writer);
}

static void summarise(const Run *run, const Timeline *timeline)
{
    g_autoptr(GPtrArray) ranked = summary_rank(run, timeline);
    for (guint i = 0; i < ranked->len; i++)
        module_record(run, ranked->pdata[i]);
    g_strfreev(summary_facts(run, timeline));
    g_free(summary_headline(run, ranked));
    g_free(summary_troubles(run, timeline));
    g_autoptr(Matches) all = matches_new(run, "", NULL, NULL);
    g_assert_true(matches_finish(all, NULL));
    g_array_unref(statistics_compute(run, all, GROUP_BY_MODULE));
}

static void check(const Workspace *workspace)
{
    g_autoptr(Checker) checker = checker_new(workspace, NULL);
    g_assert_true(checker_conclude(checker, NULL));
    findings_write_junit(discarded_output(), workspace->run, checker, NULL);
}

static void explain_plan(const Run *run)
{
    g_autoptr(Diagnosis) diagnosis = diagnosis_at(run, NANOS_FOREVER, (WhatIf){0});
    plan_text_report(discarded_output(), diagnosis, DETAIL_FULL);
    playhead_move(diagnosis->playhead, diagnosis->playhead->now / 2, (WhatIf){0});
    diagnosis_update(diagnosis);
    plan_text_summary(discarded_output(), diagnosis);
}

void use_run(const Workspace *workspace)
{
    list_deliveries(workspace->run);
    summarise(workspace->run, workspace->timeline);
    check(workspace);
    if (workspace->run->plan)
        explain_plan(workspace->run);
}

static void trace(const Run *run)
{
    const DeliveryId last = run->deliveries.count;
    causal_order(run, 1, last);
    g_free(lamport_clocks(run));
    GArray *carriers = lineage_trace(run, last, "any", NULL);
    g_clear_pointer(&carriers, g_array_unref);
    g_autoptr(Matches) all = matches_new(run, "", NULL, NULL);
    matches_finish(all, NULL);
    g_autoptr(Shapes) shapes = shapes_new(run, matches_set(all));
    for (guint i = 0; i < shapes->shapes->len; i++)
        g_free(shape_difference(run, shapes->shapes->pdata[i]));
}

/* Whatever its names are, the rules that are learned from a run must be readable. */
static void learn(const Run *run)
{
    g_autofree char *rules = rules_learn(&run, 1, NULL);
    if (!rules)
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(Monitor) monitor = rules_accept(run, "learned", text_of(rules), &error);
    g_assert_no_error(error);
    monitor_finish(monitor, NULL);
}

static void compare(const Run *old, const Run *new)
{
    g_autoptr(Comparison) comparison = comparison_new(old, new, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    if (comparison)
        comparison_describe(text, comparison);
}

void use_run_further(const Run *run)
{
    const char *output = input_file("output", text_of(""));
    chrome_export(run, output, NULL);
    if (run->deliveries.count == 0)
        return;
    const Nanos middle = run->extent.start / 2 + run->extent.end / 2;
    excerpt_write(&(Workspace){.run = (Run *)run}, (Interval){middle, run->extent.end}, output,
                  NULL);
    trace(run);
    learn(run);
    g_autoptr(Workspace) sample = load_parts_or_sample(text_of(""));
    compare(sample->run, run);
    compare(run, run);
    Profile *profile = log_profile(run, "a.log", NULL);
    g_clear_pointer(&profile, profile_free);
}

void use_chart(const Workspace *workspace, View *view, bool paints)
{
    g_autoptr(Chart) chart =
        chart_new(palette_named("light", NULL), CHART_DEFAULT_FONT, CHART_DEFAULT_FONT_SIZE);
    chart_set_run(chart, workspace->run, workspace->timeline);
    chart_set_size(chart, CHART_WIDTH, CHART_HEIGHT);
    chart_arrange(chart, view, NULL);
    while (chart_update(chart, workspace_freshness(workspace)))
        continue;
    if (!paints)
        return;
    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, CHART_WIDTH, CHART_HEIGHT);
    cairo_t *cr = cairo_create(surface);
    chart_draw(chart, cr);
    cairo_destroy(cr);
    cairo_surface_destroy(surface);
}
