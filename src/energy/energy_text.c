/* The report, for people at a terminal. */
#include "energy/energy_report.h"

#include "report/text_table.h"

#include <math.h>

G_GNUC_PRINTF(2, 3) static void say(FILE *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GString) line = g_string_new(NULL);
    text_append_printable(line, text_of(text));
    fprintf(file, "%s\n", line->str);
}

static Caption percentage(double change)
{
    Caption caption = {"-"};
    if (isfinite(change))
        g_snprintf(caption.text, sizeof caption.text, "%+.1f%%", round(1000 * change) / 10 + 0.0);
    return caption;
}

static void write_tests(const EnergyReport *report, FILE *file)
{
    TextTable *table = text_table_new();
    for (guint i = 0; i < report->comparisons->len; i++) {
        const TestComparison *comparison = &g_array_index(report->comparisons, TestComparison, i);
        g_autoptr(GString) changes = g_string_new(NULL);
        for (guint k = report->first_step; k <= report->last_step; k++) {
            const TestComparison *step = energy_report_step(report, comparison->test, k);
            if (step->verdict == ENERGY_MORE || step->verdict == ENERGY_LESS)
                g_string_append_printf(changes, "%s%s", changes->len > 0 ? ", " : "",
                                       (const char *)report->history->versions->pdata[k]);
        }
        const Caption change = percentage(comparison->change);
        Record record = {0};
        record_add(&record, "test", value_text(text_of(comparison->test->name)));
        record_add(&record, "estimate", value_text(text_of(change.text)));
        record_add(&record, "verdict",
                   value_text(text_of(energy_verdict_name(comparison->verdict))));
        record_add(&record, "group", value_text(text_of(test_group_name(comparison->group))));
        record_add(&record, "changed in", value_text(text_of_string(changes)));
        record_add(&record, "basis", value_text(text_of(comparison->basis)));
        text_table_add(table, &record);
    }
    text_table_finish(table, file);
    for (guint i = 0; i < report->comparisons->len; i++) {
        const TestComparison *comparison = &g_array_index(report->comparisons, TestComparison, i);
        if (*comparison->note)
            say(file, "%s: %s", comparison->test->name, comparison->note);
    }
}

static void write_suspect(const Suspect *suspect, guint rank, FILE *file)
{
    say(file, "%u. %s%s%s", rank, suspect->name, *suspect->source ? "  " : "", suspect->source);
    if (suspect->inputs)
        say(file, "   when %s", suspect->inputs);
    for (guint i = 0; i < suspect->evidence->len; i++)
        say(file, "   %s", (const char *)suspect->evidence->pdata[i]);
    for (guint i = 0; i < suspect->invariants->len; i++)
        say(file, "   broken: %s", (const char *)suspect->invariants->pdata[i]);
    for (guint i = 0; i < suspect->callers->len; i++) {
        const char *site = suspect->caller_sites->pdata[i];
        say(file, "   called by %s%s%s", (const char *)suspect->callers->pdata[i],
            *site ? " at " : "", site);
    }
    if (suspect->lines->len > 0)
        say(file, "   costliest line: %s", (const char *)suspect->lines->pdata[0]);
}

static void write_model(const Regression *model, const Regression *other, bool is_new, FILE *file)
{
    if (model->terms->len == 0) {
        say(file, "%s: %s", model->version, model->caution);
        return;
    }
    say(file, "%s: adjusted R² %.3f%s%s", model->version, model->adjusted_fit,
        model->caution ? "; " : "", model->caution ? model->caution : "");
    for (guint i = 0; i < model->terms->len; i++) {
        const RegressionTerm *term = &g_array_index(model->terms, RegressionTerm, i);
        const RegressionTerm *same = regression_find(other, term);
        const Caption change = percentage(same ? term->coefficient / same->coefficient - 1 : NAN);
        const char *remark = other->terms->len == 0 ? ""
                             : !same                ? (is_new ? "new term" : "dropped")
                             : is_new               ? change.text
                                                    : "";
        say(file, "   %s%s%s", regression_term_caption(term), *remark ? "  " : "", remark);
    }
}

void energy_report_write_text(const EnergyReport *report, FILE *file)
{
    const guint *counts = report->counts;
    say(file, "Energy estimates, %s to %s: %u more, %u less, %u the same, %u incomparable.",
        report->old, report->new, counts[ENERGY_MORE], counts[ENERGY_LESS], counts[ENERGY_SAME],
        counts[ENERGY_INCOMPARABLE]);
    if (counts[ENERGY_INCOMPARABLE] == report->comparisons->len)
        say(file, "Nothing was compared; the basis of each test says why.");
    fputc('\n', file);
    write_tests(report, file);
    const char *last_heading = "";
    for (guint i = 0; i < report->suspects->len; i++) {
        const Suspect *suspect = report->suspects->pdata[i];
        const char *heading = suspect->is_minor
                                  ? "Slower for some values, with little effect on the total"
                              : counts[ENERGY_MORE] > 0 ? "Suspects"
                                                        : "Where the saving is";
        if (!g_str_equal(heading, last_heading))
            fprintf(file, "\n%s\n", heading);
        last_heading = heading;
        write_suspect(suspect, i + 1, file);
    }
    fputs("\nRegression on call counts (c)\n", file);
    write_model(report->old_model, report->new_model, false, file);
    write_model(report->new_model, report->old_model, true, file);
}
