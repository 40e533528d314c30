#include "analysis/findings/detectors.h"

#include "analysis/findings/effects.h"
#include "analysis/findings/together.h"
#include "analysis/setbacks.h"
#include "base/progress.h"

#include <math.h>

static Detector *const detectors[] = {
    detect_crashes, detect_deadlocks, detect_overdue,  detect_failures,
    detect_drops,   detect_backlogs,  detect_slowness, detect_shapes,
    detect_orders,  detect_periods,   detect_pauses,
};

typedef struct {
    const char *kind; /* NULL if it is no fault */
    Describer *describe;
    double severity;
    bool one_per_module; /* whatever the messages' names */
} Presentation;

static const Presentation presentations[SYMPTOM_TYPE_COUNT] = {
    [SYMPTOM_CRASH] = {"crash", describe_crash, 90, true},
    [SYMPTOM_DEADLOCK] = {"deadlock", describe_deadlock, 85, false},
    [SYMPTOM_HANG] = {"hang", describe_hang, 80, false},
    [SYMPTOM_PAUSE] = {"period", describe_pause, 75, true},
    [SYMPTOM_UNANSWERED] = {"unanswered", describe_unanswered, 70, false},
    [SYMPTOM_DROP] = {"dropped", describe_drops, 65, true},
    [SYMPTOM_LOSS] = {"lost", describe_loss, 60, true},
    [SYMPTOM_FAILURE] = {"failed", describe_failure, 55, false},
    [SYMPTOM_BACKLOG] = {"backlog", describe_backlog, 50, true},
    [SYMPTOM_ORDER] = {"pattern", describe_order, 40, false},
    [SYMPTOM_INTERLEAVING] = {"pattern", describe_order, 40, false},
    [SYMPTOM_SHAPE] = {"pattern", describe_shape, 40, false},
    [SYMPTOM_PERIOD] = {"period", describe_period, 30, false},
    [SYMPTOM_SLOWNESS] = {"slow", describe_slowness, 20, false},
};

static int compare_cases(const Symptom *a, const Symptom *b)
{
    const Presentation *first = &presentations[a->type];
    const Presentation *second = &presentations[b->type];
    const int order = strcmp(first->kind, second->kind);
    if (order != 0 || g_strcmp0(a->subject, b->subject) != 0)
        return order != 0 ? order : g_strcmp0(a->subject, b->subject);
    if (a->module != b->module)
        return a->module < b->module ? -1 : 1;
    return first->one_per_module ? 0 : (a->name > b->name) - (a->name < b->name);
}

static int by_case_and_onset(const void *a, const void *b)
{
    const Symptom *first = *(const Symptom *const *)a;
    const Symptom *second = *(const Symptom *const *)b;
    const int order = compare_cases(first, second);
    return order ? order : (first->onset > second->onset) - (first->onset < second->onset);
}

/* How long a growing log gets to show that something is its habit. */
#define PROBATION (30 * NANOS_SECOND)

/* What is usual is learned from the log, so a young one says little, and the start-up that is
 * allowed for grows with it. */
static bool is_early(const Survey *survey, const Symptom *symptom)
{
    if (survey->horizon.final || !survey->timed || symptom->type < SYMPTOM_BACKLOG)
        return false;
    const Nanos started = survey->period.start + LONGEST_START_UP;
    if (symptom->may_be_routine && survey->period.end - symptom->onset < PROBATION)
        return true;
    if (symptom->lasts && symptom->type != SYMPTOM_PERIOD)
        return survey->period.end < started;
    return symptom->onset < started && survey->start_up < started;
}

static void gather(Case *found)
{
    Finding *finding = found->finding;
    finding->verdict = VERDICT_PROVISIONAL;
    for (guint i = 0; i < found->count; i++) {
        const Symptom *symptom = found->symptoms[i];
        found->worst = symptom->actual > found->worst->actual ? symptom : found->worst;
        finding->verdict = MIN(finding->verdict, symptom->verdict);
        finding->is_early = (i == 0 || finding->is_early) && is_early(found->survey, symptom);
        finding->inferred |= symptom->inferred;
        if (symptom->line != LINE_NONE)
            g_array_append_val(finding->lines, symptom->line);
        for (uint32_t j = 0; j < symptom->occurrence_count; j++)
            finding_add_delivery(
                finding, found->survey->run,
                g_array_index(found->all->occurrences, DeliveryId, symptom->first_occurrence + j));
    }
    finding->evidence = found->symptoms[0]->span;
    finding_tidy(finding, found->survey->run);
}

static void add_finding(GPtrArray *findings, Case found)
{
    const Symptom *first = found.worst = found.symptoms[0];
    const Presentation *presentation = &presentations[first->type];
    const Interval period = found.survey->period;
    Finding *finding = found.finding =
        findings_add(findings, presentation->kind, first->module, first->name);
    found.text = g_string_new(NULL);
    gather(&found);
    presentation->describe(&found);
    if (finding->inferred)
        g_string_append(found.text, " This rests on values that were inferred, not logged.");
    finding->text = g_string_free(found.text, FALSE);
    finding->subject = g_strdup(first->subject);
    finding->usual = g_strdup(found.worst->usual_text);
    finding->actual = g_strdup(found.worst->actual_text);
    finding->evidence.start = CLAMP(finding->evidence.start, period.start, period.end);
    finding->evidence.end = CLAMP(finding->evidence.end, finding->evidence.start, period.end);
    /* Within a kind: what lasts, and then what happens most. */
    finding->severity =
        presentation->severity + 2 * found.worst->lasts + log10(1 + finding->lines->len) / 4;
}

static void add_findings(const Survey *survey, const Symptoms *symptoms, GPtrArray *findings)
{
    g_autoptr(GPtrArray) causes = g_ptr_array_new();
    for (guint i = 0; i < symptoms->list->len; i++) {
        Symptom *symptom = &g_array_index(symptoms->list, Symptom, i);
        if (!symptom->cause && !symptom->only_explains && presentations[symptom->type].kind)
            g_ptr_array_add(causes, symptom);
    }
    g_ptr_array_sort(causes, by_case_and_onset);
    const Symptom *const *sorted = (const Symptom *const *)causes->pdata;
    for (guint first = 0, end = 0; first < causes->len; first = end) {
        while (end < causes->len && compare_cases(sorted[first], sorted[end]) == 0)
            end++;
        add_finding(findings, (Case){.survey = survey,
                                     .all = symptoms,
                                     .symptoms = sorted + first,
                                     .count = end - first});
    }
}

static GPtrArray *detect_in(const Run *run, const Horizon *horizon)
{
    GPtrArray *findings = findings_new();
    if (run_period(run).start > run_period(run).end)
        return findings;
    g_autoptr(Survey) survey = survey_new(run, horizon);
    g_auto(Symptoms) symptoms = symptoms_new();
    progress_stage(1);
    for (size_t i = 0; i < G_N_ELEMENTS(detectors); i++) {
        if (!progress_report(i + 1, G_N_ELEMENTS(detectors) + 1))
            return findings;
        detectors[i](survey, &symptoms);
    }
    effects_mark(survey, &symptoms);
    together_merge(survey, &symptoms);
    add_findings(survey, &symptoms, findings);
    return findings;
}

/* Judges some of the deliveries as if they were the whole run. */
static GPtrArray *detect_in_part(const Run *run, const Horizon *horizon, DeliveryId first,
                                 DeliveryId last)
{
    const Deliveries *all = &run->deliveries;
    const LineNumber from = first > all->forgotten + 1 ? delivery_line(all, first, STAGE_SENT) : 0;
    const LineNumber to = last < all->count ? delivery_line(all, last + 1, STAGE_SENT) : LINE_LIMIT;
    g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(ModuleEvent));
    for (guint i = 0; i < run->module_events->len; i++) {
        const ModuleEvent *event = &g_array_index(run->module_events, ModuleEvent, i);
        if (event->line >= from && event->line < to)
            g_array_append_vals(events, event, 1);
    }
    Run part = *run;
    part.deliveries.forgotten = first - 1;
    part.deliveries.count = last;
    part.module_events = events;
    part.extent = setback_part_extent(run, first, last);
    const Nanos end = run_period(&part).end;
    const Nanos silence = last < all->count ? 0 : horizon->now - horizon->logged;
    return detect_in(&part, &(Horizon){end, end + silence, horizon->final || last < all->count});
}

static gboolean has_same_key(const void *a, const void *b)
{
    const Finding *first = a;
    const Finding *second = b;
    return g_str_equal(first->kind, second->kind) && first->module == second->module &&
           first->name == second->name && g_strcmp0(first->subject, second->subject) == 0;
}

static void merge_findings(GPtrArray *findings, GPtrArray *more, const Run *run)
{
    static const char across[] = " Across a step of the clock: ";
    for (guint i = more->len, same = 0; i-- > 0;) {
        const Finding *again = more->pdata[i];
        if (!g_ptr_array_find_with_equal_func(findings, again, has_same_key, &same)) {
            g_ptr_array_add(findings, g_ptr_array_steal_index(more, i));
            continue;
        }
        Finding *finding = findings->pdata[same];
        /* One further case is told, however often the clock steps. */
        if (!strstr(finding->text, across)) {
            g_autofree char *text = finding->text;
            finding->text = g_strconcat(text, across, again->text, NULL);
        }
        finding->verdict = MIN(finding->verdict, again->verdict);
        g_array_append_vals(finding->deliveries, again->deliveries->data, again->deliveries->len);
        g_array_append_vals(finding->lines, again->lines->data, again->lines->len);
        finding_tidy(finding, run);
    }
}

GPtrArray *detect_all(const Run *run, const Horizon *horizon)
{
    const Deliveries *all = &run->deliveries;
    if (setback_find(run, 1, all->count).id == DELIVERY_NONE)
        return detect_in(run, horizon);
    GPtrArray *findings = findings_new();
    for (DeliveryId first = all->forgotten + 1, last = 0; first <= all->count; first = last + 1) {
        const DeliveryId next = setback_find(run, first + 1, all->count).id;
        last = next != DELIVERY_NONE ? next - 1 : all->count;
        g_autoptr(GPtrArray) more = detect_in_part(run, horizon, first, last);
        merge_findings(findings, more, run);
    }
    return findings;
}
