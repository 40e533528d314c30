#include "analysis/findings/checker.h"

#include "analysis/findings/detection.h"
#include "analysis/findings/detectors.h"
#include "analysis/findings/plan_examiner.h"
#include "base/error.h"
#include "base/progress.h"

/* A growing run is checked for at most a fifth of the time. */
enum { REST_PER_WORK = 4, LEAST_REST = G_USEC_PER_SEC / 5 };

enum { SILENCE_GROWTH = 3, SILENT_REST_PER_WORK = 1000 };

typedef struct {
    const ExaminerKind *kind;
    void *data;
} Examiner;

/* What a pass saw. Nothing new can be found until it changes. */
typedef struct {
    Horizon horizon;
    Nanos start;
    uint64_t growth;
    uint32_t revision;
} Sighting;

struct Checker {
    const Workspace *workspace;
    Dismissals *dismissals;
    GArray *examiners;
    SilenceTimer silence;

    Sighting seen;
    bool is_current, in_pass, is_concluded;
    Detection *detection; /* while the built-in findings are being made in steps */
    GPtrArray *detected;  /* those, until the examiners are done too */
    guint next_examiner;
    gint64 began_at, last_work, rests_until;

    GPtrArray *all;               /* owns the findings */
    GPtrArray *shown, *dismissed; /* the same, in two parts */
    uint64_t version;
};

static void examiner_clear(void *data)
{
    const Examiner *examiner = data;
    examiner->kind->free(examiner->data);
}

Checker *checker_new(const Workspace *workspace, Dismissals *dismissals)
{
    Checker *checker = g_new(Checker, 1);
    *checker = (Checker){
        .workspace = workspace,
        .dismissals = dismissals,
        .examiners = g_array_new(FALSE, FALSE, sizeof(Examiner)),
        .all = findings_new(),
        .shown = g_ptr_array_new(),
        .dismissed = g_ptr_array_new(),
    };
    g_array_set_clear_func(checker->examiners, examiner_clear);
    checker_set_examiner(checker, &plan_examiner_kind, plan_examiner_new(workspace->run));
    return checker;
}

static void drop_detection(Checker *checker)
{
    g_clear_pointer(&checker->detection, detection_free);
    g_clear_pointer(&checker->detected, g_ptr_array_unref);
}

void checker_free(Checker *checker)
{
    drop_detection(checker);
    g_clear_pointer(&checker->dismissals, dismissals_free);
    g_array_unref(checker->examiners);
    g_ptr_array_unref(checker->all);
    g_ptr_array_unref(checker->shown);
    g_ptr_array_unref(checker->dismissed);
    g_free(checker);
}

void checker_set_examiner(Checker *checker, const ExaminerKind *kind, void *data)
{
    for (guint i = checker->examiners->len; i-- > 0;) {
        if (g_array_index(checker->examiners, Examiner, i).kind == kind)
            g_array_remove_index(checker->examiners, i);
    }
    if (data)
        g_array_append_vals(checker->examiners, &(Examiner){kind, data}, 1);
    checker->next_examiner = 0;
    checker->is_current = checker->in_pass;
    checker->rests_until = 0;
}

static Sighting look(Checker *checker)
{
    const Run *run = checker->workspace->run;
    return (Sighting){horizon_read(&checker->silence, checker->workspace, g_get_monotonic_time()),
                      run_period(run).start, run->growth, run->revision};
}

/* A silent log is looked at ever more seldom, until that takes a thousandth of the time. */
static bool has_silence_grown(const Checker *checker, const Horizon *now)
{
    const Horizon *seen = &checker->seen.horizon;
    if (now->now == seen->now)
        return false;
    const Nanos silence = seen->now - seen->logged;
    const Nanos rest = MIN(SILENCE_GROWTH * (silence + NANOS_SECOND),
                           SILENT_REST_PER_WORK * checker->last_work * NANOS_MICROSECOND);
    return silence == 0 || now->now < seen->now || now->now - seen->now >= rest;
}

bool checker_is_due(Checker *checker)
{
    const Sighting now = look(checker);
    const Sighting *seen = &checker->seen;
    if (!checker->is_current || now.horizon.final != seen->horizon.final)
        return true;
    return g_get_monotonic_time() >= checker->rests_until &&
           (now.horizon.logged != seen->horizon.logged || now.start != seen->start ||
            now.growth != seen->growth || now.revision != seen->revision ||
            has_silence_grown(checker, &now.horizon));
}

static void set_dismissed_apart(Checker *checker)
{
    g_ptr_array_set_size(checker->shown, 0);
    g_ptr_array_set_size(checker->dismissed, 0);
    for (guint i = 0; i < checker->all->len; i++) {
        g_autofree char *key = finding_key(checker->all->pdata[i], checker->workspace->run);
        const bool dismissed = checker->dismissals && dismissals_hold(checker->dismissals, key);
        g_ptr_array_add(dismissed ? checker->dismissed : checker->shown, checker->all->pdata[i]);
    }
    checker->version++;
}

static void begin_pass(Checker *checker)
{
    drop_detection(checker);
    checker->seen = look(checker);
    checker->is_current = checker->in_pass = true;
    checker->next_examiner = 0;
    checker->began_at = g_get_monotonic_time();
}

/* Returns whether they have more to do. */
static bool advance_examiners(Checker *checker, GError **error)
{
    if (checker->next_examiner == checker->examiners->len)
        return false;
    const Examiner *examiner = &g_array_index(checker->examiners, Examiner, checker->next_examiner);
    const Horizon horizon = look(checker).horizon;
    if (!examiner->kind->advance || !examiner->kind->advance(examiner->data, &horizon, error))
        checker->next_examiner++;
    return true;
}

/* An early finding waits for more lines, unless it is out already or none are coming. */
static void hold_back_early(const Checker *checker, GPtrArray *findings)
{
    const Horizon *horizon = &checker->seen.horizon;
    if (checker->is_concluded || horizon->now > horizon->logged)
        return;
    for (guint i = findings->len; i-- > 0;) {
        const Finding *finding = findings->pdata[i];
        g_autofree char *key = finding_key(finding, checker->workspace->run);
        if (finding->is_early && !checker_has(checker, key))
            g_ptr_array_remove_index(findings, i);
    }
}

/* Takes over the built-in findings. */
static void end_pass(Checker *checker, GPtrArray *findings)
{
    drop_detection(checker);
    hold_back_early(checker, findings);
    const guint built_in = findings->len;
    for (guint i = 0; i < checker->examiners->len; i++) {
        const Examiner *examiner = &g_array_index(checker->examiners, Examiner, i);
        examiner->kind->collect(examiner->data, &checker->seen.horizon, findings);
    }
    for (guint i = built_in; i < findings->len; i++)
        finding_tidy(findings->pdata[i], checker->workspace->run);
    findings_rank(findings);
    g_ptr_array_unref(checker->all);
    checker->all = findings;
    set_dismissed_apart(checker);
    const gint64 now = g_get_monotonic_time();
    checker->last_work = now - checker->began_at;
    checker->rests_until = now + MAX(REST_PER_WORK * checker->last_work, LEAST_REST);
    checker->in_pass = false;
}

bool checker_step(Checker *checker, GError **error)
{
    if (!checker->in_pass && !checker_is_due(checker))
        return false;
    if (!checker->in_pass)
        begin_pass(checker);
    if (!checker->detection)
        checker->detection = detection_begin(checker->workspace->run, &checker->seen.horizon);
    if (!checker->detected) {
        checker->detected = detection_step(checker->detection);
        return true;
    }
    g_autoptr(GError) trouble = NULL;
    if (!advance_examiners(checker, &trouble))
        end_pass(checker, g_steal_pointer(&checker->detected));
    /* The log may have ended during the pass. */
    if (!trouble)
        return checker->in_pass || checker_is_due(checker);
    g_propagate_error(error, g_steal_pointer(&trouble));
    return false;
}

bool checker_finish(Checker *checker, GError **error)
{
    g_autoptr(GError) trouble = NULL;
    begin_pass(checker);
    progress_stage(checker->examiners->len > 1 ? 0.5 : 0);
    while (!trouble && progress_check(&trouble) && advance_examiners(checker, &trouble))
        continue;
    if (trouble) {
        g_propagate_error(error, g_steal_pointer(&trouble));
        return false;
    }
    end_pass(checker, detect_all(checker->workspace->run, &checker->seen.horizon));
    return true;
}

bool checker_conclude(Checker *checker, GError **error)
{
    checker->is_concluded = true;
    return checker_finish(checker, error);
}

const GPtrArray *checker_findings(const Checker *checker)
{
    return checker->shown;
}

const GPtrArray *checker_dismissed(const Checker *checker)
{
    return checker->dismissed;
}

uint64_t checker_version(const Checker *checker)
{
    return checker->version;
}

static const Finding *finding_with(const Checker *checker, const char *key)
{
    for (guint i = 0; i < checker->all->len; i++) {
        const Finding *finding = checker->all->pdata[i];
        g_autofree char *its_key = finding_key(finding, checker->workspace->run);
        if (g_str_equal(key, its_key))
            return finding;
    }
    return NULL;
}

bool checker_has(const Checker *checker, const char *key)
{
    return finding_with(checker, key) != NULL;
}

bool checker_dismiss(Checker *checker, const char *key, bool dismissed, GError **error)
{
    if (!checker->dismissals) {
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                    "No file was named to keep dismissed findings in.");
        return false;
    }
    const Finding *finding = finding_with(checker, key);
    const char *note = finding ? finding->text : "";
    if (!dismissals_set(checker->dismissals, key, dismissed ? note : NULL, error))
        return false;
    set_dismissed_apart(checker);
    return true;
}
