/* `$run check`, and what `$run checker` returns: the same findings, made in short steps. */
#include "analysis/rules/examiner.h"
#include "bindings/handle.h"
#include "bindings/object.h"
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
    OPTION_COUNT
} Option;

/* The checker for a call's options. `limit` is the most occurrences to list for a finding.
 * The checker owns `monitor`, which is NULL without rules. */
static Checker *checker_from_tcl(const Call *call, uint32_t *limit, Monitor **monitor)
{
    static const char *const names[OPTION_COUNT + 1] = {"-dismissed", "-limit", "-rules",
                                                        "-ruletext"};
    Tcl_Obj *values[OPTION_COUNT] = {0};
    if (!options_from_tcl(call, names, values))
        return NULL;
    *limit = INT32_MAX;
    if (values[OPTION_LIMIT] && !count_from_tcl(call->interp, values[OPTION_LIMIT], limit))
        return NULL;
    g_autoptr(GError) error = NULL;
    g_autofree char *path =
        values[OPTION_DISMISSED] ? path_from_tcl(values[OPTION_DISMISSED]) : NULL;
    Dismissals *dismissals = path ? dismissals_open(path, &error) : NULL;
    if (error) {
        fail_with(call->interp, error);
        return NULL;
    }
    g_autoptr(Checker) checker = checker_new(handle_workspace(call), dismissals);
    if (!monitor_from_tcl(call, values[OPTION_RULES], values[OPTION_RULE_TEXT], monitor))
        return NULL;
    checker_set_rules(checker, *monitor);
    return g_steal_pointer(&checker);
}

int handle_check(const Call *call)
{
    uint32_t limit = 0;
    Monitor *monitor = NULL;
    g_autoptr(Checker) checker = checker_from_tcl(call, &limit, &monitor);
    g_autoptr(GError) error = NULL;
    if (!checker)
        return TCL_ERROR;
    if (!checker_finish(checker, &error))
        return fail_with(call->interp, error);
    Tcl_Obj *dict = Tcl_NewDictObj();
    dict_put(dict, "findings", findings_to_tcl(handle_run(call), checker_findings(checker), limit));
    dict_put(dict, "dismissed", Tcl_NewWideIntObj(checker_dismissed(checker)->len));
    if (monitor)
        dict_put(dict, "rules", tallies_to_tcl(monitor));
    return succeed(call->interp, dict);
}

typedef struct {
    Checker *checker;
    uint32_t limit;
    Monitor *monitor;
} SteppedCheck;

static void stepped_check_free(void *data)
{
    checker_free(((SteppedCheck *)data)->checker);
    g_free(data);
}

static Checker *checker_of(const Call *call)
{
    return ((SteppedCheck *)object_thing(call))->checker;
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
    const SteppedCheck *check = object_thing(call);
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

static int occurrences(const Call *call)
{
    const GPtrArray *findings = checker_findings(checker_of(call));
    int index = 0;
    if (Tcl_GetIntFromObj(call->interp, call->words[0], &index) != TCL_OK)
        return TCL_ERROR;
    if (index < 0 || (guint)index >= findings->len)
        return fail(call->interp, "There is no finding %d.", index);
    const Finding *finding = findings->pdata[index];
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
    return succeed(call->interp, tallies_to_tcl(((SteppedCheck *)object_thing(call))->monitor));
}

static int set_rules(const Call *call)
{
    SteppedCheck *check = object_thing(call);
    g_autofree char *text = text_from_tcl(call->words[0]);
    check->monitor = monitor_new(object_run(call), text_of(text));
    checker_set_rules(check->checker, check->monitor);
    return succeed(call->interp, mistakes_to_tcl(check->monitor));
}

static const Subcommand subcommands[] = {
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

int handle_checker(const Call *call)
{
    static const ObjectKind kind = {"checker", subcommands, stepped_check_free};
    SteppedCheck check = {0};
    check.checker = checker_from_tcl(call, &check.limit, &check.monitor);
    if (!check.checker)
        return TCL_ERROR;
    return succeed(call->interp, object_new(call->interp, &kind, handle_workspace(call),
                                            g_memdup2(&check, sizeof check)));
}
