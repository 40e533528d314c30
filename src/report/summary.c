#include "report/summary.h"

#include <math.h>

static int compare_pressure(const void *a, const void *b, void *run)
{
    const Row *first = *(const Row *const *)a;
    const Row *second = *(const Row *const *)b;
    if (first->module == SYMBOL_NONE || second->module == SYMBOL_NONE)
        return (first->module == SYMBOL_NONE) - (second->module == SYMBOL_NONE);
    double difference =
        (second->total_wait + second->open_wait) - (first->total_wait + first->open_wait);
    if (difference == 0)
        difference = row_load(second, run) - row_load(first, run);
    if (difference == 0)
        difference = (double)second->deepest_queue - (double)first->deepest_queue;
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
    uint64_t output = 0;
    for (SourceId id = 0; id < run->sources->len; id++) {
        const Source *source = run_source(run, id);
        if (!g_ptr_array_find_with_equal_func(facts, source->format_title, g_str_equal, NULL))
            g_ptr_array_add(facts, g_strdup(source->format_title));
        output += source->output_lines;
    }
    if (run_is_only_plan(run)) {
        g_ptr_array_add(facts, NULL);
        return (GStrv)g_ptr_array_free(facts, FALSE);
    }
    const guint modules =
        timeline_row_count(timeline) - (timeline_row_of(timeline, SYMBOL_NONE) != NULL);
    g_ptr_array_add(facts, counted(modules, "module", "modules"));
    g_ptr_array_add(facts, counted(run_listed_count(run), "delivery", "deliveries"));
    if (run_duration(run) != NANOS_UNKNOWN) {
        const Interval period = run_period(run);
        g_ptr_array_add(facts,
                        run_is_partial(run)
                            ? g_strdup_printf("only %s to %s",
                                              run_position_caption(run, period.start, 0).text,
                                              run_position_caption(run, period.end, 0).text)
                            : g_strdup(nanos_as_duration(run_duration(run)).text));
        if (run->clock == TIMES_EPOCH)
            g_ptr_array_add(facts, g_strdup(run_day_caption(run).text));
        g_ptr_array_add(
            facts, g_strdup_printf("clock resolution %s", nanos_as_duration(run_tick(run)).text));
    } else if (run->axis == AXIS_ORDER) {
        g_ptr_array_add(facts, g_strdup_printf("no times, so shown in %s order",
                                               run->counts_steps ? "logical" : "log"));
    }
    if (output > 0)
        g_ptr_array_add(facts,
                        counted(output, "line of program output", "lines of program output"));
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
    const Nanos total = llround(MIN(row->total_wait + row->open_wait, (double)NANOS_LIMIT));
    if (load < 0)
        g_string_append_printf(text, " has the deepest queue, with up to %s waiting.", depth.text);
    else if (row->longest_wait > 0)
        g_string_append_printf(text,
                               " keeps messages waiting most: %s%s in total. Its queue reaches %s, "
                               "and it is busy %s of the run.",
                               row_wait_is_inferred(row, run) ? "~" : "",
                               nanos_as_duration(total).text, depth.text,
                               summary_load_caption(load).text);
    else
        g_string_append_printf(text, " is the busiest module, at %s of the run. No message waits.",
                               summary_load_caption(load).text);
    return g_string_free(text, FALSE);
}

char *summary_troubles(const Run *run, const Timeline *timeline)
{
    uint64_t counts[OUTCOME_COUNT] = {0};
    uint64_t crashes = 0;
    const Row *crashed = NULL;
    for (guint i = 0; i < timeline_row_count(timeline); i++) {
        const Row *row = timeline_row(timeline, i);
        for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
            counts[outcome] += row->faults_by_outcome[outcome];
        crashes += row->crash_count;
        crashed = crashed || row->crash_count == 0 ? crashed : row;
    }
    GString *text = g_string_new(NULL);
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        if (counts[outcome] > 0)
            g_string_append_printf(text, "%s%s %s",
                                   text->len > 0 ? ", " : "Deliveries that went wrong: ",
                                   count_as_caption(counts[outcome]).text, outcome_name(outcome));
    }
    if (text->len > 0)
        g_string_append(text, crashed ? ". " : ".");
    if (crashed) {
        text_append_printable(text, row_title(crashed, run));
        g_string_append_printf(
            text, crashes > 1 ? " crashed; there are %s crashes in all." : " crashed.%.0s",
            count_as_caption(crashes).text);
    }
    return g_string_free(text, text->len == 0);
}

char *summary_hidden_caption(uint32_t deliveries, uint32_t tokens, uint32_t rows, bool has_plan)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    if (deliveries > 0)
        g_ptr_array_add(parts, counted(deliveries, "delivery", "deliveries"));
    if (tokens > 0)
        g_ptr_array_add(parts, counted(tokens, "token", "tokens"));
    if (rows > 0)
        g_ptr_array_add(parts, has_plan ? counted(rows, "row", "rows")
                                        : counted(rows, "module", "modules"));
    g_ptr_array_add(parts, NULL);
    g_autofree char *joined = g_strjoinv(" and ", (char **)parts->pdata);
    return *joined ? g_strconcat(joined, " hidden", NULL) : NULL;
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
