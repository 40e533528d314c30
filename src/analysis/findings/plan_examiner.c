#include "analysis/findings/plan_examiner.h"

#include "analysis/plan/explanation.h"
#include "analysis/plan/plan_clock.h"

typedef struct {
    const Run *run;
    Diagnosis *diagnosis; /* NULL until the run has a plan */
} PlanExaminer;

void *plan_examiner_new(const Run *run)
{
    return g_memdup2(&(PlanExaminer){.run = run}, sizeof(PlanExaminer));
}

static void examiner_free(void *data)
{
    PlanExaminer *examiner = data;
    g_clear_pointer(&examiner->diagnosis, diagnosis_free);
    g_free(examiner);
}

static Finding *add_finding(GPtrArray *findings, Diagnosis *diagnosis, guint index)
{
    const Playhead *playhead = diagnosis->playhead;
    const Problem *problem = diagnosis_problem(diagnosis, index);
    const Token *token = plan_token(playhead->plan, point_token(problem->point));
    const Violation *main = problem->cause != CAUSE_FAILURE
                                ? diagnosis_violation(diagnosis, problem_violation(problem, 0))
                                : NULL;
    Finding *finding =
        findings_add(findings, main ? violation_kind_name(main->kind) : "failed",
                     plan_timeline(playhead->plan, token->timeline)->name, token->id);
    g_auto(Words) words = words_new(playhead);
    g_autoptr(GArray) steps = explain_problem(&words, diagnosis, index);
    const guint others = MAX(problem->violations->len, 1) - 1;
    finding->subject = g_strdup(say_verb(problem->point, TENSE_PLAIN));
    finding->text = g_strdup_printf("%s. %s%s", problem_title(&words, diagnosis, index),
                                    main ? g_array_index(steps, Step, steps->len - 1).text
                                         : problem_note(&words, diagnosis, index),
                                    others > 0 ? say(&words, " The same cause breaks %s.",
                                                     say_count(&words, others, "more constraint"))
                                               : "");
    finding->severity = main && main->kind == VIOLATION_PROJECTED ? 80 : 90;
    finding->inferred = token->inferred;
    finding->token = point_token(problem->point);
    for (guint i = 0; i < problem->violations->len; i++) {
        const LimitId limit = diagnosis_violation(diagnosis, problem_violation(problem, i))->limit;
        g_array_append_val(finding->lines, playhead_constraint_of(playhead, limit)->line);
    }
    if (!main)
        g_array_append_val(finding->lines, token->event_lines[EDGE_END]);
    const Interval times = playhead_expected(playhead, finding->token);
    const Nanos origin = plan_position(playhead->run);
    finding->evidence =
        (Interval){bounded_sum(times.start, origin), bounded_sum(times.end + 1, origin)};
    return finding;
}

static void collect(void *data, const Horizon *horizon, GPtrArray *findings)
{
    PlanExaminer *examiner = data;
    if (!examiner->run->plan)
        return;
    if (!examiner->diagnosis)
        examiner->diagnosis = diagnosis_at(examiner->run, NANOS_FOREVER, (WhatIf){0});
    Diagnosis *diagnosis = examiner->diagnosis;
    Playhead *playhead = diagnosis->playhead;
    if (playhead->asked != NANOS_FOREVER)
        playhead_move(playhead, NANOS_FOREVER, (WhatIf){0});
    diagnosis_update(diagnosis);
    g_auto(Bitset) known = {0};
    for (guint i = 0; i < diagnosis->problems->len; i++) {
        bitset_put(&known, diagnosis_problem(diagnosis, i)->point, true);
        add_finding(findings, diagnosis, i);
    }
    if (horizon->now == horizon->logged || playhead->now == NANOS_UNKNOWN)
        return;
    const Nanos silence = nanos_floor(horizon->now - horizon->logged, NANOS_MILLISECOND * 100);
    playhead_move(playhead, playhead->now + silence, (WhatIf){0});
    diagnosis_update(diagnosis);
    for (guint i = 0; i < diagnosis->problems->len; i++) {
        if (!bitset_has(&known, diagnosis_problem(diagnosis, i)->point))
            add_finding(findings, diagnosis, i)->verdict = VERDICT_PROVISIONAL;
    }
}

const ExaminerKind plan_examiner_kind = {.collect = collect, .free = examiner_free};
