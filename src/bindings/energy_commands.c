#include "bindings/energy_commands.h"

#include "analysis/workspace.h"
#include "energy/callgrind.h"
#include "energy/energy_report.h"
#include "energy/log_profile.h"
#include "energy/measure.h"

typedef struct {
    char *history, *version, *test;
    GPtrArray *parameters, *words; /* each ends in NULL */
    uint32_t runs;
    int first_word;
} Request;

static void request_clear(Request *request)
{
    g_free(request->history);
    g_free(request->version);
    g_free(request->test);
    g_ptr_array_unref(request->parameters);
    g_ptr_array_unref(request->words);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static bool take_option(Request *request, Tcl_Interp *interp, Tcl_Obj *name, Tcl_Obj *value)
{
    enum { HISTORY, VERSION, TEST, PARAM, RUNS };
    static const char *const names[] = {"-history", "-version", "-test", "-param", "-runs", NULL};
    int option = 0;
    if (Tcl_GetIndexFromObj(interp, name, names, "option", TCL_EXACT, &option) != TCL_OK)
        return false;
    if (!value) {
        fail(interp, "%s needs a value.", names[option]);
        return false;
    }
    if (option == RUNS)
        return count_from_tcl(interp, value, &request->runs);
    if (option == PARAM) {
        g_ptr_array_add(request->parameters, text_from_tcl(value));
        return true;
    }
    char **text = (char **[]){&request->history, &request->version, &request->test}[option];
    g_free(*text);
    *text = option == HISTORY ? path_from_tcl(value) : text_from_tcl(value);
    return true;
}

static bool request_parse(Request *request, const Call *call)
{
    *request = (Request){.history = g_strdup(HISTORY_DEFAULT_FOLDER),
                         .parameters = g_ptr_array_new_with_free_func(g_free),
                         .words = g_ptr_array_new_with_free_func(g_free)};
    int at = 0;
    for (; at < call->count && *Tcl_GetString(call->words[at]) == '-'; at += 2) {
        if (g_str_equal(Tcl_GetString(call->words[at]), "--")) {
            at++;
            break;
        }
        if (!take_option(request, call->interp, call->words[at],
                         at + 1 < call->count ? call->words[at + 1] : NULL))
            return false;
    }
    for (request->first_word = at; at < call->count; at++)
        g_ptr_array_add(request->words, path_from_tcl(call->words[at]));
    g_ptr_array_add(request->parameters, NULL);
    g_ptr_array_add(request->words, NULL);
    return true;
}

static Profile *read_profile(const char *path, GError **error)
{
    if (callgrind_recognises(path))
        return callgrind_read(path, error);
    g_autoptr(Workspace) workspace =
        workspace_open((const char *[]){path, NULL}, &(LoadOptions){0}, NULL, NULL, error);
    LoadStatus status = workspace ? LOAD_PROGRESSED : LOAD_FAILED;
    while (status == LOAD_PROGRESSED || status == LOAD_WAITING)
        status = workspace_step(workspace, G_USEC_PER_SEC, error);
    return status == LOAD_FAILED ? NULL : log_profile(workspace->run, path, error);
}

static bool add_files(Recording *recording, char *const *paths, GError **error)
{
    for (; *paths; paths++) {
        Profile *profile = read_profile(*paths, error);
        if (!profile)
            return false;
        g_ptr_array_add(recording->runs, profile);
    }
    return true;
}

static int keep_recording(const Call *call, bool measures)
{
    g_auto(Request) request = {0};
    if (!request_parse(&request, call))
        return TCL_ERROR;
    char *const *words = (char *const *)request.words->pdata;
    if (!*words)
        return fail(call->interp, "Give %s after the options.", measures ? "a command" : "files");
    g_autoptr(GError) error = NULL;
    g_autoptr(Recording) recording = recording_new(
        request.version, request.test, (char *const *)request.parameters->pdata, &error);
    CostModel model;
    if (!recording || !history_prepare(request.history, &model, &error) ||
        !(measures ? measure_command(recording, words, request.runs, &model, &error)
                   : add_files(recording, words, &error)) ||
        !history_store(request.history, recording, &error))
        return fail_with(call->interp, error);
    return succeed(call->interp, Tcl_NewWideIntObj(recording->runs->len));
}

static int record_test(const Call *call)
{
    return keep_recording(call, true);
}

static int add_runs(const Call *call)
{
    return keep_recording(call, false);
}

static int answer(const Call *call, Record (*describe)(const EnergyReport *, GPtrArray *))
{
    g_auto(Request) request = {0};
    if (!request_parse(&request, call))
        return TCL_ERROR;
    const int versions = call->count - request.first_word;
    if (versions != 0 && versions != 2)
        return fail(call->interp, "Give two versions, or none for the last two.");
    g_autofree char *old = versions ? text_from_tcl(call->words[request.first_word]) : NULL;
    g_autofree char *new = versions ? text_from_tcl(call->words[request.first_word + 1]) : NULL;
    g_autoptr(GError) error = NULL;
    g_autoptr(History) history = history_read(request.history, &error);
    g_autoptr(EnergyReport) report =
        history ? energy_report_new(history, old, new, request.test, &error) : NULL;
    if (!report)
        return fail_with(call->interp, error);
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    const Record record = describe(report, memory);
    return succeed(call->interp, record_to_tcl(&record));
}

static int report_changes(const Call *call)
{
    return answer(call, energy_report_record);
}

static int report_history(const Call *call)
{
    return answer(call, energy_history_record);
}

const Subcommand energy_subcommands[] = {
    {"add", "-version v -test name ?-param name=value? ?-history folder? file ?file ...?", 5, -1,
     add_runs},
    {"history", "?-history folder?", 0, 2, report_history},
    {"record", "-version v -test name ?option value ...? ?--? command ?arg ...?", 5, -1,
     record_test},
    {"report", "?-history folder? ?-test name? ?--? ?old new?", 0, 7, report_changes},
    {0},
};
