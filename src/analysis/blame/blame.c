#include "analysis/blame/blame.h"

#include "analysis/blame/automata_inquiry.h"
#include "analysis/blame/spelling.h"
#include "analysis/blame/timing_inquiry.h"
#include "analysis/findings/finding.h"
#include "base/error.h"

/* Around that of a broken rule: the system's contract first, and the design last. */
#define SEVERITY_OF_SYSTEM 1002.0
#define SEVERITY_OF_COMPONENT 1001.0
#define SEVERITY_OF_DESIGN 999.0

static bool is_asked_about(const BlameOptions *options, const char *name)
{
    return options->subject && g_ascii_strcasecmp(options->subject, name) == 0;
}

static void note_absence(const Ensemble *ensemble, uint32_t component, Standing *standing)
{
    const char *meant = module_meant_by(ensemble, component);
    if (meant)
        standing_note(standing, CONDUCT_UNMATCHED, "No log has it; did you mean %s?", meant);
    else if (ensemble->components[component].contract->promises->len > 0)
        standing_note(standing, CONDUCT_UNLOGGED, "No logged message reaches it.");
    else
        standing_note(standing, CONDUCT_UNLOGGED, "No log has it, so its events are free.");
}

static Blame *analyse(const Monitor *monitor, const BlameOptions *options)
{
    const bool is_suffix = options->is_suffix || monitor_coverage(monitor).start != NANOS_UNKNOWN;
    Ensemble *ensemble = ensemble_new(monitor, is_suffix);
    const Blame blame = {ensemble, options->state_limit,
                         g_array_new(FALSE, FALSE, sizeof(Standing)),
                         g_ptr_array_new_with_free_func((GDestroyNotify)inquiry_free)};
    g_array_set_clear_func(blame.standings, (GDestroyNotify)standing_clear);
    g_autoptr(Duties) duties = duties_new(ensemble);
    ComponentSet faulty = 0;
    ComponentSet victims = 0;
    for (uint32_t c = 0; c < ensemble->contracts->components->len; c++) {
        Standing standing = standing_new(ensemble->components[c].name);
        const bool is_excused =
            automata_assess(ensemble, c, &standing) && !component_in(ensemble->faulty, c);
        if (component_in(ensemble->logged, c))
            duties_assess(duties, c, &standing);
        else
            note_absence(ensemble, c, &standing);
        faulty |= standing.conduct == CONDUCT_VIOLATED ? component_bit(c) : 0;
        if (options->subject ? is_asked_about(options, standing.name) : is_excused)
            victims |= component_bit(c);
        g_array_append_val(blame.standings, standing);
    }
    for (guint i = 0; i < ensemble->contracts->systems->len; i++) {
        const Contract *system = ensemble->contracts->systems->pdata[i];
        if (!options->subject || is_asked_about(options, system->name))
            g_ptr_array_add(blame.inquiries,
                            system->promises->len > 0
                                ? timing_inquire(duties, system, faulty, options)
                                : automata_inquire(ensemble, system, faulty, options));
    }
    FOR_EACH_COMPONENT (c, options->skips_causes ? 0 : victims)
        g_ptr_array_add(blame.inquiries,
                        automata_inquire_horizontally(ensemble, c, faulty, options));
    return g_memdup2(&blame, sizeof blame);
}

static bool check_subject(const Contracts *contracts, const char *subject, GError **error)
{
    const Contract *component = subject ? contracts_find(contracts->components, subject) : NULL;
    if (!subject || contracts_find(contracts->systems, subject) ||
        (component && component->guarantees->len > 0))
        return true;
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                "\"%s\" is neither a system contract nor a component that guarantees an automaton.",
                subject);
    return false;
}

Blame *blame_new(Monitor *monitor, const BlameOptions *options, GError **error)
{
    const Contracts *contracts = monitor_rule_set(monitor)->contracts;
    if (!contracts_exist(contracts) || contracts->has_mistakes) {
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE, "The rules hold no contracts.");
        return NULL;
    }
    return check_subject(contracts, options->subject, error) && monitor_finish(monitor, error)
               ? analyse(monitor, options)
               : NULL;
}

void blame_free(Blame *blame)
{
    g_ptr_array_unref(blame->inquiries);
    g_array_unref(blame->standings);
    ensemble_free(blame->ensemble);
    g_free(blame);
}

const Inquiry *blame_main_inquiry(const Blame *blame)
{
    for (guint i = 0; i < blame->inquiries->len; i++) {
        const Inquiry *inquiry = blame->inquiries->pdata[i];
        if (inquiry->standing.conduct >= CONDUCT_POSSIBLY_VIOLATED)
            return inquiry;
    }
    return blame->inquiries->len > 0 ? blame->inquiries->pdata[0] : NULL;
}

bool blame_finds_problem(const Blame *blame)
{
    bool found = false;
    for (guint i = 0; i < blame->standings->len; i++)
        found = found || conduct_is_problem(g_array_index(blame->standings, Standing, i).conduct);
    for (guint i = 0; i < blame->inquiries->len; i++) {
        const Inquiry *inquiry = blame->inquiries->pdata[i];
        found = found || conduct_is_problem(inquiry->standing.conduct) ||
                inquiry->design_holds == TRUTH_NO;
    }
    return found;
}

/* NULL if there is nothing to report. */
static Finding *report_standing(const Run *run, const Standing *standing, bool is_system,
                                bool grows, GPtrArray *findings)
{
    const Conduct conduct = standing->conduct;
    if (conduct == CONDUCT_KEPT || conduct == CONDUCT_EXCUSED)
        return NULL;
    Finding *finding = findings_add(findings, is_system ? "system_contract" : "contract",
                                    SYMBOL_NONE, SYMBOL_NONE);
    const bool fails =
        conduct_is_problem(conduct) && !(grows && conduct < CONDUCT_POSSIBLY_VIOLATED);
    g_autofree char *title = standing_title(standing, is_system);
    finding->verdict = fails ? VERDICT_FAULT : VERDICT_UNDECIDED;
    finding->severity = !fails ? 0 : is_system ? SEVERITY_OF_SYSTEM : SEVERITY_OF_COMPONENT;
    finding->subject = g_strdup(standing->name);
    finding->text =
        g_strdup_printf("%s is %s. %s", title, conduct_name(conduct), standing->text->str);
    finding->inferred = standing->inferred;
    for (guint i = 0; i < standing->deliveries->len; i++)
        finding_add_delivery(finding, run, g_array_index(standing->deliveries, DeliveryId, i));
    return finding;
}

static Symbol module_of(const Ensemble *ensemble, uint32_t component)
{
    for (Symbol module = 1; module < ensemble->by_module->len; module++) {
        if (ensemble_component(ensemble, module) == component)
            return module;
    }
    return SYMBOL_NONE;
}

void blame_report(const Monitor *monitor, bool grows, GPtrArray *findings)
{
    const Contracts *contracts = monitor_rule_set(monitor)->contracts;
    if (!contracts_exist(contracts) || contracts->has_mistakes)
        return;
    const Run *run = monitor_run(monitor);
    const BlameOptions options = {.state_limit = USUAL_STATE_LIMIT, .skips_causes = true};
    g_autoptr(Blame) blame = analyse(monitor, &options);
    for (uint32_t c = 0; c < blame->standings->len; c++) {
        Finding *finding = report_standing(run, &g_array_index(blame->standings, Standing, c),
                                           false, grows, findings);
        if (finding)
            finding->module = module_of(blame->ensemble, c);
    }
    for (guint i = 0; i < blame->inquiries->len; i++) {
        const Inquiry *inquiry = blame->inquiries->pdata[i];
        report_standing(run, &inquiry->standing, true, grows, findings);
        if (inquiry->design_holds != TRUTH_NO)
            continue;
        Finding *finding = findings_add(findings, "design", SYMBOL_NONE, SYMBOL_NONE);
        finding->subject = g_strdup(inquiry->standing.name);
        finding->text = g_strdup(inquiry->design_text->str);
        finding->severity = SEVERITY_OF_DESIGN;
    }
}
