#include "report/summary.h"

#include <math.h>

static int compare_pressure(const void *a, const void *b, void *run)
{
    const Row *first = *(const Row *const *)a;
    const Row *second = *(const Row *const *)b;
    double difference =
        (second->total_wait + second->open_wait) - (first->total_wait + first->open_wait);
    if (difference == 0)
        difference = row_load(second, run) - row_load(first, run);
    if (difference == 0)
        difference = (double)second->received - (double)first->received;
    return (difference > 0) - (difference < 0);
}

GPtrArray *summary_rank(const Run *run, const Timeline *timeline)
{
    GPtrArray *rows = g_ptr_array_new();
    for (guint i = 0; i < timeline_row_count(timeline); i++)
        g_ptr_array_add(rows, (void *)timeline_row(timeline, i));
    g_ptr_array_sort_with_data(rows, compare_pressure, (void *)run);
    return rows;
}

static char *counted(uint64_t count, const char *one, const char *many)
{
    return g_strdup_printf("%s %s", count_as_caption(count).text, count == 1 ? one : many);
}

GStrv summary_facts(const Run *run, const Timeline *timeline)
{
    GPtrArray *facts = g_ptr_array_new();
    if (run->sources->len > 0)
        g_ptr_array_add(facts, g_strdup(run_source(run, 0)->format_title));
    const guint modules =
        timeline_row_count(timeline) - (timeline_row_of(timeline, SYMBOL_NONE) != NULL);
    g_ptr_array_add(facts, counted(modules, "module", "modules"));
    g_ptr_array_add(facts, counted(run->deliveries.count, "delivery", "deliveries"));
    if (run_duration(run) != NANOS_UNKNOWN) {
        g_ptr_array_add(facts, g_strdup(nanos_as_duration(run_duration(run)).text));
        g_ptr_array_add(
            facts, g_strdup_printf("clock resolution %s", nanos_as_duration(run_tick(run)).text));
    } else if (run->axis == AXIS_ORDER) {
        g_ptr_array_add(facts, g_strdup("no times, so shown in log order"));
    }
    g_ptr_array_add(facts, NULL);
    return (GStrv)g_ptr_array_free(facts, FALSE);
}

char *summary_headline(const Run *run, const GPtrArray *ranked)
{
    const Row *row = ranked->len > 0 ? ranked->pdata[0] : NULL;
    const double load = row ? row_load(row, run) : 0;
    if (!row || row->module == SYMBOL_NONE || (load <= 0 && row->deepest_queue == 0))
        return NULL;
    GString *text = g_string_new(NULL);
    text_append_printable(text, row_title(row, run));
    const Caption depth = count_as_caption(row->deepest_queue);
    if (load < 0)
        g_string_append_printf(text, " keeps messages waiting most, with up to %s queued.",
                               depth.text);
    else if (row->longest_wait > 0)
        g_string_append_printf(text,
                               " keeps messages waiting most: up to %s, with up to %s queued. It "
                               "is busy %s of the run.",
                               nanos_as_duration(row->longest_wait).text, depth.text,
                               summary_load_caption(load).text);
    else
        g_string_append_printf(text, " is the busiest module, at %s of the run. No message waits.",
                               summary_load_caption(load).text);
    return g_string_free(text, FALSE);
}

Caption summary_load_caption(double load)
{
    Caption caption = {{0}};
    if (load > 0 && load < 0.005)
        g_strlcpy(caption.text, "<1%", sizeof caption.text);
    else if (load >= 0)
        g_snprintf(caption.text, sizeof caption.text, "%ld%%", lround(load * 100));
    return caption;
}
