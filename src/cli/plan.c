/* The plan command, on finished logs and on growing ones. */
#include "cli/cli.h"

#include "analysis/plan/plan_clock.h"
#include "base/error.h"
#include "report/plan_records.h"
#include "report/plan_text.h"

typedef struct {
    const Run *run;
    OutputFormat format;
    gboolean everything, tokens;
    Nanos at;
    Diagnosis *diagnosis; /* NULL until the logs have shown a plan */
    GHashTable *printed;  /* while following: each limit that is broken, to its kind plus 1 */
    Writer *writer;       /* while following */
} PlanOutput;

static void plan_output_clear(PlanOutput *output)
{
    g_clear_pointer(&output->writer, writer_finish);
    g_clear_pointer(&output->diagnosis, diagnosis_free);
    g_clear_pointer(&output->printed, g_hash_table_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PlanOutput, plan_output_clear)

void print_tokens(const Playhead *playhead, const Bitset *chosen, OutputFormat format)
{
    if (format == FORMAT_TEXT) {
        plan_text_tokens(stdout, playhead, chosen);
        return;
    }
    const RecordShape shape = format == FORMAT_CSV ? SHAPE_FLAT : SHAPE_NESTED;
    g_auto(Words) words = words_new(playhead);
    Record record = token_record(&words, TOKEN_NONE, SHAPE_FLAT);
    Writer *writer = writer_new(stdout, format, &record, NULL, NULL);
    for (TokenId id = 1; id <= playhead->token_count; id++) {
        if (chosen && !bitset_has(chosen, id))
            continue;
        record = token_record(&words, id, shape);
        writer_add(writer, &record);
        words_forget(&words);
    }
    writer_finish(writer);
}

static void write_violation(Writer *writer, Diagnosis *diagnosis, guint index, OutputFormat format)
{
    g_auto(Words) words = words_new(diagnosis->playhead);
    const Record record = violation_record(&words, diagnosis, index,
                                           format == FORMAT_CSV ? SHAPE_FLAT : SHAPE_NESTED);
    writer_add(writer, &record);
}

static Writer *violation_writer(Diagnosis *diagnosis, OutputFormat format)
{
    g_auto(Words) words = words_new(diagnosis->playhead);
    const Record blank = violation_record(&words, diagnosis, G_MAXUINT, SHAPE_FLAT);
    return writer_new(stdout, format, &blank, NULL, NULL);
}

static void write_state(Diagnosis *diagnosis, OutputFormat format)
{
    g_auto(Words) words = words_new(diagnosis->playhead);
    Record record = plan_record(&words, diagnosis);
    Writer *writer = format == FORMAT_CSV ? violation_writer(diagnosis, format)
                                          : writer_new(stdout, format, NULL, &record, "tokens");
    for (TokenId id = 1; format != FORMAT_CSV && id <= diagnosis->playhead->token_count; id++) {
        record = token_record(&words, id, SHAPE_NESTED);
        writer_add(writer, &record);
        words_forget(&words);
    }
    writer_next_array(writer, "violations");
    diagnosis_find_every_since(diagnosis);
    for (guint i = 0; i < diagnosis->violations->len; i++)
        write_violation(writer, diagnosis, i, format);
    writer_next_array(writer, "problems");
    for (guint i = 0; format != FORMAT_CSV && i < diagnosis->problems->len; i++) {
        record = problem_record(&words, diagnosis, i, SHAPE_NESTED);
        writer_add(writer, &record);
        words_forget(&words);
    }
    writer_finish(writer);
}

static void print_news(PlanOutput *output, guint index)
{
    Diagnosis *diagnosis = output->diagnosis;
    if (output->writer) {
        write_violation(output->writer, diagnosis, index, output->format);
        return;
    }
    g_auto(Words) words = words_new(diagnosis->playhead);
    const Violation *violation = diagnosis_violation(diagnosis, index);
    if (problem_violation(diagnosis_problem(diagnosis, violation->problem), 0) == index)
        plan_text_problem(stdout, diagnosis, violation->problem, DETAIL_CAUSE_ONLY);
    else
        printf("\n%s, with the same cause as: %s.\n", violation_title(&words, violation),
               problem_title(&words, diagnosis, violation->problem));
}

/* Returns whether this is news since the last look. */
static bool note_state(const PlanOutput *output, GHashTable *states, guint key, guint state)
{
    g_hash_table_insert(states, GUINT_TO_POINTER(key), GUINT_TO_POINTER(state));
    return g_hash_table_lookup(output->printed, GUINT_TO_POINTER(key)) != GUINT_TO_POINTER(state);
}

/* A violation is printed when it becomes foreseeable, and again when it comes true. */
static bool print_changes(void *data, bool finished, GError **error)
{
    (void)finished;
    (void)error;
    PlanOutput *output = data;
    if (!output->run->plan)
        return true;
    if (!output->diagnosis) {
        output->diagnosis = diagnosis_at(output->run, output->at, (WhatIf){0});
        if (output->format != FORMAT_TEXT)
            output->writer = violation_writer(output->diagnosis, output->format);
    } else if (output->diagnosis->playhead->plan_version == output->run->plan->version) {
        return true;
    }
    Diagnosis *diagnosis = output->diagnosis;
    diagnosis_update(diagnosis);
    g_autoptr(GHashTable) states = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < diagnosis->problems->len; i++) {
        const Problem *problem = diagnosis_problem(diagnosis, i);
        for (guint j = 0; j < problem->violations->len; j++) {
            const Violation *violation =
                diagnosis_violation(diagnosis, problem_violation(problem, j));
            if (note_state(output, states, 3 * violation->limit + (violation->cycle != NULL),
                           violation->kind + 1))
                print_news(output, problem_violation(problem, j));
        }
        if (problem->cause == CAUSE_FAILURE &&
            note_state(output, states, 3 * problem->point + 2, 1))
            plan_text_problem(output->writer ? stderr : stdout, diagnosis, i, DETAIL_CAUSE_ONLY);
    }
    if (!output->writer && g_hash_table_size(states) == 0 && g_hash_table_size(output->printed) > 0)
        puts("\nThe plan holds again.");
    g_hash_table_unref(output->printed);
    output->printed = g_steal_pointer(&states);
    if (output->writer)
        writer_flush(output->writer);
    fflush(stdout);
    return true;
}

bool needs_plan(const Run *run, GError **error)
{
    if (!run->plan)
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE, "None of the logs holds a plan.");
    return run->plan != NULL;
}

static bool parse_what_if(const Run *run, const char *text, WhatIf *what_if, GError **error)
{
    const char *equals = strrchr(text, '=');
    if (!equals) {
        usage_error(error, "--what-if takes a token and the time of its end, as in VAL-11=375.");
        return false;
    }
    g_autofree char *name = g_strndup(text, (size_t)(equals - text));
    what_if->point = plan_point_named(run, name, error);
    return what_if->point != POINT_ORIGIN &&
           plan_time_parse(run, equals + 1, &what_if->time, error) &&
           plan_can_suppose(run, what_if->point, what_if->time, error);
}

static bool print_state(PlanOutput *output, const char *at, const char *supposed, GError **error)
{
    WhatIf what_if = {0};
    if (!needs_plan(output->run, error) ||
        (at && !plan_time_parse(output->run, at, &output->at, error)) ||
        (supposed && !parse_what_if(output->run, supposed, &what_if, error)))
        return false;
    output->diagnosis = diagnosis_at(output->run, output->at, what_if);
    if (output->tokens)
        print_tokens(output->diagnosis->playhead, NULL, output->format);
    else if (output->format == FORMAT_TEXT)
        plan_text_report(stdout, output->diagnosis,
                         output->everything ? DETAIL_FULL : DETAIL_USUAL);
    else
        write_state(output->diagnosis, output->format);
    return true;
}

ExitStatus run_plan(const Command *command, int argc, char **argv, GError **error)
{
    g_auto(Arguments) arguments = {0};
    g_autoptr(Workspace) workspace = NULL;
    g_auto(PlanOutput) output = {.at = NANOS_FOREVER, .printed = g_hash_table_new(NULL, NULL)};
    g_autofree char *at = NULL;
    g_autofree char *supposed = NULL;
    const GOptionEntry options[] = {
        {"at", 0, 0, G_OPTION_ARG_STRING, &at,
         "Seconds from the plan's origin, or a time of day (the last event)", "T"},
        {"what-if", 0, 0, G_OPTION_ARG_FILENAME, &supposed,
         "Suppose that the token ends, or with ID.start starts, at this time", "ID=T"},
        {"full", 0, 0, G_OPTION_ARG_NONE, &output.everything,
         "List every token and explain every violation", NULL},
        {"tokens", 0, 0, G_OPTION_ARG_NONE, &output.tokens, "Print only the tokens", NULL},
        {0},
    };
    if (!arguments_parse(&arguments, command, options, argc, argv, error))
        return EXIT_TROUBLE;
    const bool live = arguments_are_live(&arguments);
    if (live && (at || supposed || output.tokens))
        return usage_error(error, "--at, --what-if and --tokens need a finished log.");
    if (time_range_is_set(&arguments.load.range) || arguments.load.last > 0)
        return usage_error(error,
                           "A plan is read whole, since its past decides its future; use --at.");
    workspace = open_logs(&arguments, arguments.words, error);
    if (!workspace)
        return EXIT_TROUBLE;
    output.run = workspace->run;
    output.format = arguments.format;
    if (!(live ? follow_logs(workspace, print_changes, &output, error) &&
                     needs_plan(output.run, error)
               : finish_loading(workspace, "Diagnosing", error) &&
                     print_state(&output, at, supposed, error)))
        return EXIT_TROUBLE;
    return output.diagnosis && output.diagnosis->problems->len > 0 ? EXIT_PROBLEMS : EXIT_FINE;
}
