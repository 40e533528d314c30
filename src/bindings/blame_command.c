/* `$run blame` */
#include "bindings/handle.h"
#include "bindings/rule_commands.h"
#include "report/blame_records.h"

typedef enum {
    OPTION_LIMIT,
    OPTION_OF,
    OPTION_PREFIXES,
    OPTION_RULES,
    OPTION_RULE_TEXT,
    OPTION_STATES,
    OPTION_SUFFIX,
    OPTION_COUNT
} Option;

/* These two leave the result as it is if the option was not given. */
static bool read_flag(const Call *call, Tcl_Obj *value, bool *flag)
{
    int given = *flag;
    const bool is_flag = !value || Tcl_GetBooleanFromObj(call->interp, value, &given) == TCL_OK;
    *flag = given;
    return is_flag;
}

static bool read_count(const Call *call, Tcl_Obj *value, const char *name, int least,
                       uint32_t *count)
{
    Tcl_WideInt given = least;
    if (value && Tcl_GetWideIntFromObj(call->interp, value, &given) == TCL_OK && given < least) {
        fail(call->interp, "%s needs a number of at least %d.", name, least);
        return false;
    }
    return !value || count_from_tcl(call->interp, value, count);
}

typedef struct {
    Monitor *monitor;
    BlameOptions options;
    uint32_t limit;
} Request;

static void *inquire(const Task *task, GError **error)
{
    const Request *request = task->request;
    return blame_new(request->monitor, &request->options, error);
}

static Tcl_Obj *answer_blame(const Task *task, void *product)
{
    g_autoptr(Blame) blame = product;
    g_auto(Words) words = words_new(NULL);
    Record record = blame_record(&words, blame, ((const Request *)task->request)->limit);
    record_add(&record, "causes", culprits_value(&words, blame, blame_main_inquiry(blame)));
    return record_to_tcl(&record);
}

int handle_blame(const Call *call)
{
    static const char *const names[OPTION_COUNT + 1] = {
        "-limit", "-of", "-prefixes", "-rules", "-ruletext", "-states", "-suffix"};
    static const TaskKind kind = {inquire, answer_blame, (GDestroyNotify)blame_free};
    g_autoptr(Task) task = handle_task_new(call, &kind, sizeof(Request));
    Request *request = task->request;
    *request = (Request){.options = {.state_limit = USUAL_STATE_LIMIT}, .limit = INT32_MAX};
    BlameOptions *options = &request->options;
    Tcl_Obj *values[OPTION_COUNT] = {0};
    if (!options_from_tcl(call, names, values) ||
        !read_count(call, values[OPTION_LIMIT], "-limit", 0, &request->limit) ||
        !read_count(call, values[OPTION_STATES], "-states", 1, &options->state_limit) ||
        !read_flag(call, values[OPTION_PREFIXES], &options->uses_prefixes) ||
        !read_flag(call, values[OPTION_SUFFIX], &options->is_suffix) ||
        !monitor_from_tcl(call->interp, task->run, values[OPTION_RULES], values[OPTION_RULE_TEXT],
                          &request->monitor))
        return TCL_ERROR;
    if (!task_keep(task, request->monitor, (GDestroyNotify)monitor_free))
        return fail(call->interp, "Give the contracts with -rules or -ruletext.");
    if (values[OPTION_OF])
        options->subject = task_keep(task, text_from_tcl(values[OPTION_OF]), g_free);
    return job_submit(g_steal_pointer(&task));
}
