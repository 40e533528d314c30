/* `$run check`, and what `$run checker` and `$run checked` return: the same findings, kept. */
#include "analysis/rules/examiner.h"
#include "bindings/handle.h"
#include "bindings/results.h"
#include "bindings/rule_commands.h"
#include "report/findings.h"

static Tcl_Obj *findings_to_tcl(const Run *run, const GPtrArray *findings, uint32_t limit)
{
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        g_autoptr(GStringChunk) strings = g_string_chunk_new(BUFSIZ);
        const Record record = finding_record(run, finding, limit, strings);
        Tcl_Obj *dict = record_to_tcl(&record);
        const Nanos evidence[] = {finding->evidence.start, finding->evidence.end};
        dict_put(dict, "evidence", integers_to_tcl(evidence, finding->lines->len > 0 ? 2 : 0));
        dict_put(dict, "run_lines", ids_to_tcl(finding->lines, 0, limit));
        dict_put(dict, "token_number", value_to_tcl(value_ordinal(finding->token)));
        list_add(list, dict);
    }
    return list;
}

typedef enum {
    OPTION_DISMISSED,
    OPTION_LIMIT,
    OPTION_RULES,
    OPTION_RULE_TEXT,
    OPTION_DRAFT,
    OPTION_COUNT
} Option;

typedef struct {
    Checker *checker;
    uint32_t limit;   /* the most occurrences to list for a finding */
    Monitor *monitor; /* the checker's; NULL without rules */
    char *draft;      /* rules that have yet to be compiled, which takes long if they are many */
    Loan *loan;       /* what it reads, if that is not the handle's own workspace */
} Check;

static void check_free(void *data)
{
    Check *check = data;
    g_clear_pointer(&check->checker, checker_free);
    g_clear_pointer(&check->loan, loan_unref);
    g_free(check->draft);
    g_free(check);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Check, check_free)

/* NULL, with an error in the interpreter, if the call's options are wrong. */
static Check *check_new(const Call *call, const Workspace *workspace)
{
    static const char *const names[OPTION_COUNT + 1] = {"-dismissed", "-limit", "-rules",
                                                        "-ruletext", "-draft"};
    Tcl_Obj *values[OPTION_COUNT] = {0};
    g_autoptr(Check) check = g_new0(Check, 1);
    check->limit = INT32_MAX;
    if (!options_from_tcl(call, names, values) ||
        (values[OPTION_LIMIT] &&
         !count_from_tcl(call->interp, values[OPTION_LIMIT], &check->limit)))
        return NULL;
    g_autoptr(GError) error = NULL;
    g_autofree char *path =
        values[OPTION_DISMISSED] ? path_from_tcl(values[OPTION_DISMISSED]) : NULL;
    Dismissals *dismissals = path ? dismissals_open(path, &error) : NULL;
    if (error) {
        fail_with(call->interp, error);
        return NULL;
    }
    check->checker = checker_new(workspace, dismissals);
    if (!monitor_from_tcl(call->interp, workspace->run, values[OPTION_RULES],
                          values[OPTION_RULE_TEXT], &check->monitor))
        return NULL;
    if (values[OPTION_DRAFT] && !check->monitor)
        check->draft = text_from_tcl(values[OPTION_DRAFT]);
    checker_set_rules(check->checker, check->monitor);
    return g_steal_pointer(&check);
}

static void compile_draft(Check *check, const Run *run)
{
    g_autofree char *draft = g_steal_pointer(&check->draft);
    if (!draft)
        return;
    check->monitor = monitor_new(run, text_of(draft));
    checker_set_rules(check->checker, check->monitor);
}

static void *make_pass(const Task *task, GError **error)
{
    Check *check = task->request;
    compile_draft(check, task->run);
    return checker_finish(check->checker, error) ? check : NULL;
}

static Tcl_Obj *answer_findings(const Task *task, void *product)
{
    const Check *check = product;
    Tcl_Obj *dict = Tcl_NewDictObj();
    dict_put(dict, "findings",
             findings_to_tcl(task->run, checker_findings(check->checker), check->limit));
    dict_put(dict, "dismissed", Tcl_NewWideIntObj(checker_dismissed(check->checker)->len));
    if (check->monitor)
        dict_put(dict, "rules", tallies_to_tcl(check->monitor));
    return dict;
}

static int submit_pass(const Call *call, const TaskKind *kind)
{
    g_autoptr(Task) task = handle_task_new(call, kind, 0);
    task->request = task_keep(task, check_new(call, &task->loan->workspace), check_free);
    return task->request ? job_submit(g_steal_pointer(&task)) : TCL_ERROR;
}

int handle_check(const Call *call)
{
    static const TaskKind kind = {make_pass, answer_findings, NULL};
    return submit_pass(call, &kind);
}

static Checker *checker_of(const Call *call)
{
    return ((Check *)object_thing(call))->checker;
}

static int update(const Call *call)
{
    g_autoptr(GError) error = NULL;
    const bool more = checker_step(checker_of(call), &error);
    return error ? fail_with(call->interp, error) : succeed(call->interp, Tcl_NewBooleanObj(more));
}

static int version(const Call *call)
{
    return succeed(call->interp, Tcl_NewWideIntObj((Tcl_WideInt)checker_version(checker_of(call))));
}

static int list(const Call *call, const GPtrArray *findings)
{
    const Check *check = object_thing(call);
    return succeed(call->interp, findings_to_tcl(object_run(call), findings, check->limit));
}

static int list_findings(const Call *call)
{
    return list(call, checker_findings(checker_of(call)));
}

static int list_dismissed(const Call *call)
{
    return list(call, checker_dismissed(checker_of(call)));
}

static const Finding *finding_word(const Call *call)
{
    const GPtrArray *findings = checker_findings(checker_of(call));
    int index = 0;
    if (Tcl_GetIntFromObj(call->interp, call->words[0], &index) != TCL_OK)
        return NULL;
    if (index >= 0 && (guint)index < findings->len)
        return findings->pdata[index];
    fail(call->interp, "There is no finding %d.", index);
    return NULL;
}

static int cases(const Call *call)
{
    const Finding *finding = finding_word(call);
    if (!finding)
        return TCL_ERROR;
    const Cases kept = {g_array_ref(finding->lines), g_array_ref(finding->deliveries)};
    return succeed(call->interp,
                   object_new(call->interp, &cases_kind, ((Object *)call->self)->workspace,
                              g_memdup2(&kept, sizeof kept)));
}

static int occurrences(const Call *call)
{
    const Finding *finding = finding_word(call);
    if (!finding)
        return TCL_ERROR;
    Tcl_Obj *dict = Tcl_NewDictObj();
    dict_put(dict, "run_lines", ids_to_tcl(finding->lines, 0, INT32_MAX));
    dict_put(dict, "ids", ids_to_tcl(finding->deliveries, 0, INT32_MAX));
    return succeed(call->interp, dict);
}

static int tally(const Call *call)
{
    g_autofree char *text = findings_tally(checker_of(call));
    return succeed(call->interp, string_to_tcl(text));
}

static int set_dismissed(const Call *call, bool dismissed)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *key = text_from_tcl(call->words[0]);
    return checker_dismiss(checker_of(call), key, dismissed, &error)
               ? TCL_OK
               : fail_with(call->interp, error);
}

static int dismiss(const Call *call)
{
    return set_dismissed(call, true);
}

static int restore(const Call *call)
{
    return set_dismissed(call, false);
}

static int list_rules(const Call *call)
{
    return succeed(call->interp, tallies_to_tcl(((Check *)object_thing(call))->monitor));
}

static int set_rules(const Call *call)
{
    Check *check = object_thing(call);
    check->draft = text_from_tcl(call->words[0]);
    compile_draft(check, object_run(call));
    return succeed(call->interp, mistakes_to_tcl(check->monitor));
}

static const Subcommand subcommands[] = {
    {"cases", "index", 1, 1, cases},
    {"close", NULL, 0, 0, object_close},
    {"dismiss", "key", 1, 1, dismiss},
    {"dismissed", NULL, 0, 0, list_dismissed},
    {"findings", NULL, 0, 0, list_findings},
    {"occurrences", "index", 1, 1, occurrences},
    {"restore", "key", 1, 1, restore},
    {"rules", NULL, 0, 0, list_rules},
    {"setrules", "text", 1, 1, set_rules},
    {"tally", NULL, 0, 0, tally},
    {"update", NULL, 0, 0, update},
    {"version", NULL, 0, 0, version},
    {0},
};

static const ObjectKind checker_kind = {"checker", subcommands, check_free};

int handle_checker(const Call *call)
{
    Check *check = check_new(call, handle_workspace(call));
    if (!check)
        return TCL_ERROR;
    compile_draft(check, handle_run(call));
    return succeed(call->interp,
                   object_new(call->interp, &checker_kind, handle_workspace(call), check));
}

static Tcl_Obj *answer_checker(const Task *task, void *product)
{
    Check *check = g_memdup2(product, sizeof(Check));
    *(Check *)product = (Check){0};
    check->loan = loan_ref(task->loan);
    return object_new(task->interp, &checker_kind, task->loan->lender, check);
}

/* The checker stays on the task's loan, which is only good for a run that changes no more. */
int handle_checked(const Call *call)
{
    static const TaskKind kind = {make_pass, answer_checker, NULL};
    if (((const Handle *)call->self)->state == HANDLE_LOADING)
        return fail(call->interp, "The run is still being read. Use checker instead.");
    return submit_pass(call, &kind);
}
