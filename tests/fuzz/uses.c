#include "uses.h"

#include "analysis/flow.h"
#include "analysis/statistics.h"
#include "draw/chart.h"
#include "report/findings.h"
#include "report/plan_text.h"
#include "report/records.h"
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
