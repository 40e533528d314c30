#include "report/plan_text.h"

#include "report/plan_records.h"
#include "report/text_table.h"

enum { FEW_TOKENS = 60, FEW_PROBLEMS = 20, FEW_VIOLATIONS = 5 };

static void put_facts(FILE *file, const Words *words)
{
    const Playhead *playhead = words->playhead;
    g_auto(GStrv) facts = plan_facts(playhead);
    g_autofree char *joined = g_strjoinv(", ", facts);
    fprintf(file, "Plan%s%s: %s\n", playhead->plan->name == SYMBOL_NONE ? "" : " ",
            say_symbol(words, playhead->plan->name), joined);
    const PointId supposed = playhead->what_if.point;
    if (supposed != POINT_ORIGIN)
        fprintf(file, "Supposing that %s %s at %s.\n", say_token(words, supposed),
                say_verb(supposed, TENSE_PRESENT), say_seconds(words, playhead->what_if.time));
}

static Value bounds_cell(const Words *words, Range range)
{
    const Caption low = nanos_as_number(range.low);
    const Caption high = nanos_as_number(range.high);
    if (range.low == NANOS_UNKNOWN)
        return range.high == NANOS_UNKNOWN || range.high == NANOS_FOREVER
                   ? value_unknown()
                   : value_text(text_of(say(words, "by %s", high.text)));
    const char *format = range.low < range.high ? "%s to %s" : "%s, due by %s";
    if (range.low == range.high || range.high == NANOS_FOREVER)
        format = range.low == range.high ? "%s" : "%s or later";
    return value_text(text_of(say(words, format, low.text, high.text)));
}

static void add_planned(Record *record, const Words *words, TokenId id)
{
    const Interval planned = plan_token(words->playhead->plan, id)->planned;
    const Nanos late =
        playhead_expected(words->playhead, id).start - MAX(planned.start, -NANOS_LIMIT);
    const bool compares =
        planned.start != NANOS_UNKNOWN && playhead_state(words->playhead, id) != TOKEN_PENDING;
    record_add(record, "planned", bounds_cell(words, (Range){planned.start, planned.end}));
    record_add(record, "started late by",
               compares ? value_text(text_of(say_seconds(words, late))) : value_unknown());
}

void plan_text_tokens(FILE *file, const Playhead *playhead, const Bitset *chosen)
{
    const Plan *plan = playhead->plan;
    bool has_planned = false;
    for (TokenId id = 1; id <= playhead->token_count; id++)
        has_planned |= plan_token(plan, id)->planned.start != NANOS_UNKNOWN;
    g_auto(Words) words = words_new(playhead);
    TextTable *table = text_table_new();
    for (TokenId id = 1; id <= playhead->token_count; id++) {
        if (chosen && !bitset_has(chosen, id))
            continue;
        const Token *token = plan_token(plan, id);
        const TokenStatus state = playhead_state(playhead, id);
        const TokenStatus status = playhead_status(playhead, id);
        const char *trouble = status == TOKEN_AT_RISK ? ", at risk" : ", violated";
        Record record = {0};
        record_add(&record, "token", value_text(run_text(playhead->run, token->id)));
        record_add(&record, "timeline",
                   value_text(run_text(playhead->run, plan_timeline(plan, token->timeline)->name)));
        record_add(&record, "value", value_text(run_text(playhead->run, token->value)));
        record_add(&record, "state",
                   value_text(text_of(say(&words, "%s%s%s", token_status_name(state),
                                          status == state ? "" : trouble,
                                          token->inferred ? " (inferred)" : ""))));
        record_add(&record, "start",
                   bounds_cell(&words, playhead_window(playhead, point_of(id, EDGE_START))));
        record_add(&record, "end",
                   bounds_cell(&words, playhead_window(playhead, point_of(id, EDGE_END))));
        if (has_planned)
            add_planned(&record, &words, id);
        text_table_add(table, &record);
    }
    text_table_finish(table, file);
}

static const char *say_place(const Words *words, LimitId limit)
{
    const Run *run = words->playhead->run;
    const FilePlace place =
        log_text_place(run->text, playhead_constraint_of(words->playhead, limit)->line);
    g_autoptr(GString) name = g_string_new(NULL);
    text_append_printable(name, text_of(log_text_source_name(run->text, place.source)));
    return say(words, "%s:%u", name->str, place.line);
}

static void put_steps(FILE *file, const GArray *steps, int indent)
{
    for (guint i = 0; i < steps->len; i++) {
        const Step *step = &g_array_index(steps, Step, i);
        const bool is_inner = step->role != STEP_BREACH && step->role != STEP_CAUSE;
        fprintf(file, "%*s%s\n", indent + 2 * is_inner, "", step->text);
    }
}

void plan_text_problem(FILE *file, Diagnosis *diagnosis, guint index, Detail detail)
{
    const bool everything = detail == DETAIL_FULL;
    g_auto(Words) words = words_new(diagnosis->playhead);
    const Problem *problem = diagnosis_problem(diagnosis, index);
    const guint count = problem->violations->len;
    fprintf(file, "\n%s", problem_title(&words, diagnosis, index));
    if (count > 0)
        fprintf(file, " (%s)",
                say_place(&words,
                          diagnosis_violation(diagnosis, problem_violation(problem, 0))->limit));
    fprintf(file, "\n  %s\n", problem_note(&words, diagnosis, index));
    g_autoptr(GArray) steps = explain_problem(&words, diagnosis, index);
    put_steps(file, steps, 2);
    if (detail == DETAIL_CAUSE_ONLY)
        return;
    for (guint i = 1; i < count && (everything || i <= FEW_VIOLATIONS); i++) {
        const Violation *violation = diagnosis_violation(diagnosis, problem_violation(problem, i));
        fprintf(file, "%s    %s (%s)\n", i == 1 ? "  With the same cause:\n" : "",
                violation_title(&words, violation), say_place(&words, violation->limit));
        g_autoptr(GArray) own =
            everything ? explain_violation(&words, diagnosis, problem_violation(problem, i)) : NULL;
        if (own)
            put_steps(file, own, 6);
    }
    if (!everything && count > FEW_VIOLATIONS + 1)
        fprintf(file, "    and %s more; --full lists them.\n",
                count_as_caption(count - FEW_VIOLATIONS - 1).text);
}

static void put_problems(FILE *file, const Words *words, Diagnosis *diagnosis, Detail detail)
{
    const bool everything = detail == DETAIL_FULL;
    const guint count = diagnosis->problems->len;
    fprintf(file, "\n%s\n",
            count == 0 ? "No problems." : say(words, "%s:", say_count(words, count, "problem")));
    if (count == 0 && words->playhead->run->mistakes > 0)
        fprintf(file, "But %s kept parts of the plan from being read.\n",
                say_count(words, words->playhead->run->mistakes, "mistake"));
    for (guint i = 0; i < count && (everything || i < FEW_PROBLEMS); i++) {
        if (detail != DETAIL_CAUSE_ONLY)
            plan_text_problem(file, diagnosis, i, detail);
        else
            fprintf(file, "  %s. %s\n", problem_title(words, diagnosis, i),
                    problem_note(words, diagnosis, i));
    }
    if (!everything && count > FEW_PROBLEMS)
        fprintf(file, "\nAnd %s more; \"runview plan --full\" lists them.\n",
                count_as_caption(count - FEW_PROBLEMS).text);
}

void plan_text_report(FILE *file, Diagnosis *diagnosis, Detail detail)
{
    g_auto(Words) words = words_new(diagnosis->playhead);
    put_facts(file, &words);
    fputc('\n', file);
    if (detail == DETAIL_FULL || diagnosis->playhead->token_count <= FEW_TOKENS)
        plan_text_tokens(file, diagnosis->playhead, NULL);
    else
        fputs("The tokens are too many to list; --full or \"runview search\" lists them.\n", file);
    put_problems(file, &words, diagnosis, detail);
}

void plan_text_summary(FILE *file, Diagnosis *diagnosis)
{
    const Playhead *playhead = diagnosis->playhead;
    g_auto(Words) words = words_new(playhead);
    put_facts(file, &words);
    fputc('\n', file);
    TextTable *table = text_table_new();
    for (guint i = 0; i < playhead->plan->timelines->len; i++) {
        const Record record = timeline_record(playhead, i);
        text_table_add(table, &record);
    }
    text_table_finish(table, file);
    put_problems(file, &words, diagnosis, DETAIL_CAUSE_ONLY);
}
