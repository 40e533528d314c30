#include "bindings/rule_commands.h"

#include "analysis/rules/learn.h"
#include "base/files.h"
#include "bindings/handle.h"
#include "report/rules.h"

bool monitor_from_tcl(const Call *call, Tcl_Obj *path, Tcl_Obj *text, Monitor **monitor)
{
    *monitor = NULL;
    if (!path && !text)
        return true;
    if (path && text) {
        fail(call->interp, "Give -rules or -ruletext, not both.");
        return false;
    }
    g_autoptr(GError) error = NULL;
    g_autofree char *given = path ? path_from_tcl(path) : text_from_tcl(text);
    *monitor = path ? rules_open(handle_run(call), given, &error)
                    : rules_accept(handle_run(call), "rules", text_of(given), &error);
    if (error)
        fail_with(call->interp, error);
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

int handle_mistakes(const Call *call)
{
    g_autofree char *text = text_from_tcl(call->words[0]);
    g_autoptr(Monitor) monitor = monitor_new(handle_run(call), text_of(text));
    return succeed(call->interp, mistakes_to_tcl(monitor));
}

int handle_learn(const Call *call)
{
    g_autofree const Run **runs = g_new(const Run *, (gsize)call->count + 1);
    runs[0] = handle_run(call);
    for (int i = 0; i < call->count; i++) {
        const Workspace *other = handle_workspace_named(call->interp, call->words[i]);
        if (!other)
            return TCL_ERROR;
        runs[i + 1] = other->run;
    }
    g_autoptr(GError) error = NULL;
    g_autofree char *text = rules_learn(runs, (guint)call->count + 1, &error);
    return text ? succeed(call->interp, string_to_tcl(text)) : fail_with(call->interp, error);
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
