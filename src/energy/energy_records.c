#include "energy/energy_report.h"

#include <math.h>

/* Without the last digits, which are only rounding. */
static Value value_finite(double real)
{
    return isfinite(real) ? value_real(round(real * 1e9) / 1e9 + 0.0) : value_unknown();
}

/* An empty list with room for `room` items. */
static Value list_new(GPtrArray *memory, size_t room)
{
    Value *items = g_new(Value, room);
    g_ptr_array_add(memory, items);
    return (Value){VALUE_LIST, .list = {items, 0}};
}

static void list_push(Value *list, Value item)
{
    list->list.items[list->list.count++] = item;
}

static void list_push_record(Value *list, const Record *record, GPtrArray *memory)
{
    Record *copy = g_memdup2(record, sizeof *record);
    g_ptr_array_add(memory, copy);
    list_push(list, (Value){VALUE_RECORD, .record = copy});
}

static void list_push_strings(Value *list, const GPtrArray *strings)
{
    for (guint i = 0; i < strings->len; i++)
        list_push(list, value_string(strings->pdata[i]));
}

static Value strings_value(const GPtrArray *strings, GPtrArray *memory)
{
    Value list = list_new(memory, strings->len);
    list_push_strings(&list, strings);
    return list;
}

static Record comparison_record(const TestComparison *comparison)
{
    const Measurement *present = comparison->new ? comparison->new : comparison->old;
    const bool judged = comparison->verdict != ENERGY_INCOMPARABLE;
    Record record = {0};
    record_add(&record, "name", value_string(comparison->test->name));
    record_add(&record, "change", value_finite(comparison->change));
    record_add(&record, "verdict", value_string(energy_verdict_name(comparison->verdict)));
    record_add(&record, "group", value_string(test_group_name(comparison->group)));
    record_add(&record, "chance", value_finite(judged ? comparison->chance : NAN));
    record_add(&record, "basis", value_string(comparison->basis ? comparison->basis : ""));
    record_add(&record, "parameters", value_string(inputs_caption(present->inputs)));
    record_add(&record, "note", value_string(comparison->note));
    return record;
}

static Value changes_value(const EnergyReport *report, const TestHistory *test, GPtrArray *memory)
{
    Value versions = list_new(memory, report->steps->len);
    for (guint i = report->first_step; i <= report->last_step; i++) {
        const EnergyVerdict verdict = energy_report_step(report, test, i)->verdict;
        if (verdict == ENERGY_MORE || verdict == ENERGY_LESS)
            list_push(&versions, value_string(report->history->versions->pdata[i]));
    }
    return versions;
}

static Record suspect_record(const Suspect *suspect, GPtrArray *memory)
{
    Value evidence = list_new(memory, suspect->evidence->len + suspect->invariants->len + 1);
    list_push_strings(&evidence, suspect->evidence);
    list_push_strings(&evidence, suspect->invariants);
    if (suspect->inputs)
        list_push(&evidence, value_string(suspect->inputs ? suspect->inputs : ""));
    Record record = {0};
    record_add(&record, "name", value_string(suspect->name));
    record_add(&record, "share", value_finite(suspect->share));
    record_add(&record, "source", value_string(suspect->source));
    record_add(&record, "lines", strings_value(suspect->lines, memory));
    record_add(&record, "callers", strings_value(suspect->callers, memory));
    record_add(&record, "call_sites", strings_value(suspect->caller_sites, memory));
    record_add(&record, "inputs", value_string(suspect->inputs ? suspect->inputs : ""));
    record_add(&record, "invariants", strings_value(suspect->invariants, memory));
    record_add(&record, "evidence", evidence);
    return record;
}

static void push_model(Value *models, const Regression *model, GPtrArray *memory)
{
    Value terms = list_new(memory, model->terms->len);
    for (guint i = 0; i < model->terms->len; i++) {
        const RegressionTerm *term = &g_array_index(model->terms, RegressionTerm, i);
        Record record = {0};
        record_add(&record, "function", value_string(term->function));
        record_add(&record, "term", value_string(growth_name(term->growth)));
        record_add(&record, "text", value_string(regression_term_caption(term)));
        record_add(&record, "picojoules", value_finite(term->coefficient * 1e12));
        record_add(&record, "share", value_finite(term->contribution / model->mean));
        list_push_record(&terms, &record, memory);
    }
    Record record = {0};
    record_add(&record, "version", value_string(model->version));
    record_add(&record, "tests", value_count(model->test_count));
    record_add(&record, "adjusted_r2", value_finite(model->adjusted_fit));
    record_add(&record, "caution", value_string(model->caution ? model->caution : ""));
    record_add(&record, "terms", terms);
    list_push_record(models, &record, memory);
}

Record energy_report_record(const EnergyReport *report, GPtrArray *memory)
{
    Value tests = list_new(memory, report->comparisons->len);
    for (guint i = 0; i < report->comparisons->len; i++) {
        const TestComparison *comparison = &g_array_index(report->comparisons, TestComparison, i);
        Record record = comparison_record(comparison);
        record_add(&record, "changed_in", changes_value(report, comparison->test, memory));
        list_push_record(&tests, &record, memory);
    }
    Value suspects = list_new(memory, report->suspects->len);
    for (guint i = 0; i < report->suspects->len; i++) {
        const Record record = suspect_record(report->suspects->pdata[i], memory);
        list_push_record(&suspects, &record, memory);
    }
    Value models = list_new(memory, 2);
    push_model(&models, report->old_model, memory);
    push_model(&models, report->new_model, memory);
    Record record = {0};
    record_add(&record, "old", value_string(report->old));
    record_add(&record, "new", value_string(report->new));
    record_add(&record, "tests", tests);
    record_add(&record, "suspects", suspects);
    record_add(&record, "models", models);
    return record;
}

/* Estimates are given as multiples of the test's first median. */
static Value points_value(const EnergyReport *report, const TestHistory *test, GPtrArray *memory)
{
    const History *history = report->history;
    Value points = list_new(memory, report->steps->len);
    const char *previous = NULL;
    double first = 0;
    for (guint i = 0; i < report->steps->len; i++) {
        const TestComparison *step = energy_report_step(report, test, i);
        if (!step->new)
            continue;
        const double median = measurement_median(step->new, &history->model);
        first = first > 0 ? first : median;
        g_autoptr(GArray) joules = measurement_estimates(step->new, &history->model);
        Value estimates = list_new(memory, joules->len);
        for (guint k = 0; k < joules->len; k++)
            list_push(&estimates,
                      value_real(first > 0 ? g_array_index(joules, double, k) / first : 0));
        Record record = comparison_record(step);
        record_add(&record, "version", value_string(history->versions->pdata[i]));
        record_add(&record, "previous", value_string(previous ? previous : ""));
        record_add(&record, "median", value_real(first > 0 ? median / first : 0));
        record_add(&record, "estimates", estimates);
        list_push_record(&points, &record, memory);
        previous = history->versions->pdata[i];
    }
    return points;
}

Record energy_history_record(const EnergyReport *report, GPtrArray *memory)
{
    const History *history = report->history;
    Value tests = list_new(memory, history->tests->len);
    for (guint i = 0; i < history->tests->len; i++) {
        const TestHistory *test = history->tests->pdata[i];
        Record record = {0};
        record_add(&record, "name", value_string(test->name));
        record_add(&record, "points", points_value(report, test, memory));
        list_push_record(&tests, &record, memory);
    }
    Value models = list_new(memory, history->versions->len);
    for (guint i = 0; i < history->versions->len; i++) {
        g_autoptr(Regression) model =
            regression_new(history->tests, history->versions->pdata[i], &history->model);
        push_model(&models, model, memory);
    }
    Record record = {0};
    record_add(&record, "versions", strings_value(history->versions, memory));
    record_add(&record, "tests", tests);
    record_add(&record, "models", models);
    record_add(&record, "warnings", strings_value(history->warnings, memory));
    return record;
}

void energy_report_write(const EnergyReport *report, FILE *file, OutputFormat format)
{
    if (format == FORMAT_TEXT) {
        energy_report_write_text(report, file);
    } else if (format == FORMAT_CSV) {
        const TestComparison *all = &g_array_index(report->comparisons, TestComparison, 0);
        const Record first = comparison_record(all);
        Writer *writer = writer_new(file, format, &first, NULL, NULL);
        for (guint i = 0; i < report->comparisons->len; i++) {
            const Record record = comparison_record(&all[i]);
            writer_add(writer, &record);
        }
        writer_finish(writer);
    } else {
        g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
        Record outer = energy_report_record(report, memory);
        const Field last = outer.fields[--outer.count];
        Writer *writer = writer_new(file, format, NULL, &outer, last.name);
        for (size_t i = 0; i < last.value.list.count; i++)
            writer_add(writer, last.value.list.items[i].record);
        writer_finish(writer);
    }
}
