#include "bindings/rule_commands.h"

#include "analysis/rules/learn.h"
#include "base/files.h"
#include "bindings/handle.h"
#include "report/rules.h"

bool monitor_from_tcl(Tcl_Interp *interp, const Run *run, Tcl_Obj *path, Tcl_Obj *text,
                      Monitor **monitor)
{
    *monitor = NULL;
    if (!path && !text)
        return true;
    if (path && text) {
        fail(interp, "Give -rules or -ruletext, not both.");
        return false;
    }
    g_autoptr(GError) error = NULL;
    g_autofree char *given = path ? path_from_tcl(path) : text_from_tcl(text);
    *monitor =
        path ? rules_open(run, given, &error) : rules_accept(run, "rules", text_of(given), &error);
    if (error)
        fail_with(interp, error);
    return !error;
}

Tcl_Obj *mistakes_to_tcl(const Monitor *monitor)
{
    const RuleSet *set = monitor_rule_set(monitor);
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    for (guint i = 0; i < set->mistakes->len; i++) {
        const Mistake *mistake = &g_array_index(set->mistakes, Mistake, i);
        const RuleLine line = rule_set_line(set, mistake->span.start);
        const QuerySpan span = mistake_within(mistake, line);
        Tcl_Obj *dict = Tcl_NewDictObj();
        dict_put(dict, "line", Tcl_NewWideIntObj(line.number));
        dict_put(dict, "start", Tcl_NewWideIntObj(characters_in(line.text.bytes, span.start)));
        dict_put(dict, "end", Tcl_NewWideIntObj(characters_in(line.text.bytes, span.end)));
        dict_put(dict, "message", string_to_tcl(mistake->message));
        list_add(list, dict);
    }
    return list;
}

Tcl_Obj *tallies_to_tcl(const Monitor *monitor)
{
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; monitor && i < monitor_tallies(monitor)->len; i++) {
        const Record record = tally_record(monitor_tallies(monitor)->pdata[i], text);
        list_add(list, record_to_tcl(&record));
    }
    return list;
}

static void *proofread(const Task *task, G_GNUC_UNUSED GError **error)
{
    return monitor_new(task->run, text_of(task->request));
}

static Tcl_Obj *answer_mistakes(G_GNUC_UNUSED const Task *task, void *product)
{
    g_autoptr(Monitor) monitor = product;
    return mistakes_to_tcl(monitor);
}

int handle_mistakes(const Call *call)
{
    static const TaskKind kind = {proofread, answer_mistakes, (GDestroyNotify)monitor_free};
    Task *task = handle_task_new(call, &kind, 0);
    task->request = task_keep(task, text_from_tcl(call->words[0]), g_free);
    return job_submit(task);
}

/* The request is an array of the runs. */
static void *learn(const Task *task, GError **error)
{
    return rules_learn(task->request, task->workspaces->len, error);
}

static Tcl_Obj *answer_rules(G_GNUC_UNUSED const Task *task, void *product)
{
    g_autofree char *text = product;
    return string_to_tcl(text);
}

int handle_learn(const Call *call)
{
    static const TaskKind kind = {learn, answer_rules, g_free};
    g_autoptr(Task) task = handle_task_new(call, &kind, ((size_t)call->count + 1) * sizeof(Run *));
    const Run **runs = task->request;
    runs[0] = task->run;
    for (int i = 0; i < call->count; i++) {
        Workspace *other = handle_workspace_named(call->interp, call->words[i]);
        if (!other)
            return TCL_ERROR;
        runs[i + 1] = task_borrow(task, other);
    }
    return job_submit(g_steal_pointer(&task));
}

static int read_rules(const Call *call)
{
    g_autofree char *path = path_from_tcl(call->words[0]);
    g_autoptr(GError) error = NULL;
    g_autofree char *text = rules_read(path, &error);
    return text ? succeed(call->interp, string_to_tcl(text)) : fail_with(call->interp, error);
}

static int write_rules(const Call *call)
{
    g_autofree char *path = path_from_tcl(call->words[0]);
    g_autofree char *text = text_from_tcl(call->words[1]);
    g_autoptr(GError) error = NULL;
    return file_replace(path, text_of(text), &error) ? TCL_OK : fail_with(call->interp, error);
}

const Subcommand rule_file_subcommands[] = {
    {"read", "file", 1, 1, read_rules},
    {"write", "file text", 2, 2, write_rules},
    {0},
};
