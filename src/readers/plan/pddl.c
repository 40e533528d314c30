#include "readers/reader.h"

#include "readers/plan/importing.h"
#include "readers/plan/pddl_steps.h"

typedef enum { ROLE_UNDECIDED, ROLE_PLAN, ROLE_RUN } Role;

typedef struct {
    Run *run;
    SourceId source;
    Role role;
    GArray *steps; /* of its last plan, or of its run */
    guint settled; /* how many of them the plan has */
    bool replaces; /* what the plan has from a file of this name no longer holds */
    uint32_t plans;
    Interval starts; /* the earliest and latest of the steps */
    bool after_chatter;
} File;

typedef struct {
    Run *run;
    GPtrArray *files;
    GHashTable *planned, *started; /* see import_next_occurrence */
    GHashTable *running; /* an action with its counter to a GQueue of the ids that have not ended */
} Files;

static Nanos time_of_line(Text line)
{
    const PddlLine parsed = pddl_line_parse(text_trimmed(line));
    return parsed.type == PDDL_START || parsed.type == PDDL_END
               ? parsed.time - nanos_floor(parsed.time, NANOS_DAY)
               : NANOS_UNKNOWN;
}

static bool is_unplanned(const Token *token)
{
    return token->planned.start == NANOS_UNKNOWN;
}

static bool has_not_started(const Token *token)
{
    return token->happened[EDGE_START] == NANOS_UNKNOWN;
}

static TokenId token_for(Run *run, Symbol id, const Step *step)
{
    const TokenId known = plan_find_token(run->plan, id);
    if (known != TOKEN_NONE)
        return known;
    const Text action = run_text(run, step->action);
    const Text value = {action.bytes + 1, action.length - 2};
    Text words = value;
    const Symbol row = symbols_intern(run->symbols, text_take_word(&words));
    return plan_add_token(run->plan, import_timeline(run, row, false, step->line), id,
                          symbols_intern(run->symbols, value), step->line);
}

static void plan_step(const Files *files, const Step *step)
{
    Run *run = files->run;
    const Symbol id = import_next_occurrence(run, step->action, files->planned, is_unplanned);
    /* A followed run may have got there before its plan. */
    if (import_find_token(run, id))
        run->plan->revision++;
    const TokenId token = token_for(run, id, step);
    plan_token(run->plan, token)->line = step->line;
    plan_set_planned(run->plan, token, (Interval){step->time, step->time + step->duration});
}

static Symbol start_step(const Files *files, const Step *step, Symbol named)
{
    Run *run = files->run;
    const Token *token = import_find_token(run, named);
    const Symbol id =
        !token || has_not_started(token)
            ? named
            : import_next_occurrence(run, step->action, files->started, has_not_started);
    const TokenId started = token_for(run, id, step);
    plan_token(run->plan, started)->inferred = id != named;
    plan_events_apply(run, (LoggedEvent){VERB_START, step->time, id, .line = step->line});
    return id;
}

static void run_step(const Files *files, const Step *step)
{
    Run *run = files->run;
    const Symbol named = import_occurrence(run, step->action, step->counter);
    GQueue *running = g_hash_table_lookup(files->running, GUINT_TO_POINTER(named));
    if (!running) {
        running = g_queue_new();
        g_hash_table_insert(files->running, GUINT_TO_POINTER(named), running);
    }
    if (step->type == PDDL_START) {
        g_queue_push_tail(running, GUINT_TO_POINTER(start_step(files, step, named)));
        return;
    }
    const Symbol id = step->type == PDDL_INSTANT ? start_step(files, step, named)
                                                 : GPOINTER_TO_UINT(g_queue_pop_head(running));
    if (id == SYMBOL_NONE)
        run_reject_line(run, step->line, "%s ends, but is not running.",
                        run_text(run, named).bytes);
    else
        plan_events_apply(run, (LoggedEvent){VERB_END, step->time, id, .line = step->line});
}

static void settle_file(const Files *files, File *file)
{
    if (file->settled == file->steps->len)
        return;
    pddl_steps_sort(file->run, file->steps, file->settled, file->role == ROLE_RUN);
    for (; file->settled < file->steps->len; file->settled++)
        (file->role == ROLE_RUN ? run_step : plan_step)(
            files, &g_array_index(file->steps, Step, file->settled));
}

static void settle(void *state, bool finally)
{
    (void)finally;
    const Files *files = state;
    for (guint i = 0; i < files->files->len; i++) {
        File *file = files->files->pdata[i];
        if (file->replaces) {
            import_withdraw_plan(files->run, file->source);
            g_hash_table_remove_all(files->planned);
            g_hash_table_remove_all(files->started);
            file->replaces = false;
        }
        if (file->role != ROLE_RUN)
            settle_file(files, file);
    }
    for (guint i = 0; i < files->files->len; i++)
        settle_file(files, files->files->pdata[i]);
}

static void file_free(void *data)
{
    File *file = data;
    g_array_unref(file->steps);
    g_free(file);
}

static void *files_new(Run *run)
{
    const Files files = {
        .run = run,
        .files = g_ptr_array_new_with_free_func(file_free),
        .planned = g_hash_table_new(NULL, NULL),
        .started = g_hash_table_new(NULL, NULL),
        .running = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_queue_free),
    };
    return g_memdup2(&files, sizeof files);
}

static void files_free(void *state)
{
    Files *files = state;
    g_ptr_array_unref(files->files);
    g_hash_table_unref(files->planned);
    g_hash_table_unref(files->started);
    g_hash_table_unref(files->running);
    g_free(files);
}

static const Pairing pairing = {files_new, settle, files_free};

/* Anytime planners print one plan after another. Time going back does not show that by itself,
 * since the steps of one plan may be in any order. */
static bool begins_plan(const File *file, const Step *step)
{
    if (file->steps->len == 0)
        return true;
    if (file->role == ROLE_RUN)
        return false;
    const Step *first = &g_array_index(file->steps, Step, 0);
    const Step *last = &g_array_index(file->steps, Step, file->steps->len - 1);
    if (file->after_chatter)
        return step->time < file->starts.end || step->time == file->starts.start;
    return step->action == first->action && step->time == first->time && step->time < last->time;
}

/* The first line that only one kind of file can hold decides which this is. */
static bool fits_role(File *file, const Step *step)
{
    if (step->type == PDDL_INSTANT)
        return true;
    const Role role = step->type == PDDL_DURATIVE ? ROLE_PLAN : ROLE_RUN;
    if (file->role == ROLE_UNDECIDED) {
        file->role = role;
        if (role == ROLE_RUN) {
            file->settled = 0;
            file->replaces = true;
        }
    }
    return file->role == role;
}

static void link_step(File *file, Step step)
{
    if (!fits_role(file, &step)) {
        run_reject_line(file->run, step.line,
                        file->role == ROLE_RUN
                            ? "This is a step of a plan, but the file holds happenings."
                            : "This is a happening, but the file holds a plan.");
        return;
    }
    if (begins_plan(file, &step)) {
        g_array_set_size(file->steps, 0);
        file->settled = 0;
        file->replaces = file->role != ROLE_RUN;
        file->plans++;
        file->starts = (Interval){step.time, step.time};
    }
    file->starts = (Interval){MIN(file->starts.start, step.time), MAX(file->starts.end, step.time)};
    file->after_chatter = false;
    g_array_append_val(file->steps, step);
}

static void link_line(void *linker, Text text, LineNumber line)
{
    File *file = linker;
    const PddlLine parsed = pddl_line_parse(text_trimmed(text));
    if (parsed.type == PDDL_CHATTER) {
        file->after_chatter = true;
    } else if (parsed.type == PDDL_MISTAKE) {
        run_reject_line(file->run, line, "%s", parsed.mistake);
    } else if (parsed.type != PDDL_REMARK) {
        g_autoptr(GString) action = g_string_new(NULL);
        pddl_append_action(action, parsed.action);
        link_step(file, (Step){parsed.type, parsed.time, parsed.duration,
                               symbols_intern(file->run->symbols, text_of_string(action)),
                               parsed.counter, line, .sorted_at = parsed.time});
    }
}

static void *linker_new(Run *run, SourceId source, const LoadOptions *options)
{
    (void)options;
    run_open_plan(run, source);
    const Files *files = plan_pairing_state(run, &pairing);
    const File file = {
        .run = run, .source = source, .steps = g_array_new(FALSE, FALSE, sizeof(Step))};
    File *linker = g_memdup2(&file, sizeof file);
    /* Only the name tells a run of instantaneous actions from their plan. */
    if (g_str_has_suffix(log_text_source_name(run->text, source), ".happenings"))
        linker->role = ROLE_RUN;
    g_ptr_array_add(files->files, linker);
    return linker;
}

/* The plan owns the file, whose steps may still wait for the other logs. */
static bool linker_finish(void *linker, GError **error)
{
    (void)error;
    const File *file = linker;
    if (file->steps->len > 0)
        import_note_last_plan(file->run, file->plans, g_array_index(file->steps, Step, 0).line);
    return true;
}

const Reader pddl_reader = {
    .name = "pddl",
    .title = "PDDL plan or happenings",
    .tick = NANOS_SECOND,
    .recognise = pddl_recognise,
    .time_of_line = time_of_line,
    .linker_new = linker_new,
    .link_line = link_line,
    .linker_finish = linker_finish,
};
