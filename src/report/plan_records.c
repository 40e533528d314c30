#include "report/plan_records.h"

#include "analysis/plan/plan_clock.h"

static Value value_symbol(const Words *words, Symbol symbol)
{
    return value_text(run_text(words->playhead->run, symbol));
}

static Value value_bound(Nanos time)
{
    return value_nanos(time == NANOS_FOREVER ? NANOS_UNKNOWN : time);
}

Value value_list(const Words *words, size_t count)
{
    return (Value){VALUE_LIST, .list = {words_keep(words, g_new(Value, count)), count}};
}

Value value_record(const Words *words, const Record *record)
{
    return (Value){VALUE_RECORD, .record = words_keep(words, g_memdup2(record, sizeof *record))};
}

static Value value_range(const Words *words, Range range)
{
    const Value pair = value_list(words, 2);
    pair.list.items[0] = value_bound(range.low);
    pair.list.items[1] = value_bound(range.high);
    return pair;
}

static Value value_ids(const Words *words, const GArray *ids)
{
    const Value list = value_list(words, ids->len);
    for (guint i = 0; i < ids->len; i++)
        list.list.items[i] = value_count(g_array_index(ids, uint32_t, i));
    return list;
}

static Value id_of(const Words *words, TokenId token)
{
    return token == TOKEN_NONE ? value_unknown()
                               : value_symbol(words, plan_token(words->playhead->plan, token)->id);
}

void record_add_place(Record *record, const Run *run, LineNumber line)
{
    const FilePlace place = line == LINE_NONE ? (FilePlace){0} : log_text_place(run->text, line);
    record_add(
        record, "file",
        value_string(line == LINE_NONE ? "" : log_text_source_name(run->text, place.source)));
    record_add(record, "line", value_ordinal(place.line));
}

Record plan_record(const Words *words, const Diagnosis *diagnosis)
{
    const Playhead *playhead = words->playhead;
    Record record = {0};
    record_add(&record, "plan", value_symbol(words, playhead->plan->name));
    record_add(&record, "now", value_nanos(playhead->now));
    record_add(&record, "origin", value_nanos(plan_origin(playhead->run)));
    record_add(&record, "timeline_count", value_count(playhead->plan->timelines->len));
    record_add(&record, "token_count", value_count(playhead->token_count));
    record_add(&record, "violation_count", value_count(diagnosis->violations->len));
    record_add(&record, "problem_count", value_count(diagnosis->problems->len));
    return record;
}

Record timeline_record(const Playhead *playhead, guint index)
{
    static const TokenStatus order[] = {TOKEN_COMPLETED, TOKEN_ACTIVE,  TOKEN_PENDING,
                                        TOKEN_FAILED,    TOKEN_AT_RISK, TOKEN_VIOLATED};
    const PlanTimeline *timeline = index < playhead->plan->timelines->len
                                       ? plan_timeline(playhead->plan, index)
                                       : &(PlanTimeline){0};
    uint32_t counts[TOKEN_STATUS_COUNT] = {0};
    uint32_t total = 0;
    for (TokenId id = timeline->first; id != TOKEN_NONE && id <= playhead->token_count;
         id = plan_token(playhead->plan, id)->next, total++) {
        const TokenStatus status = playhead_status(playhead, id);
        counts[playhead_state(playhead, id)]++;
        counts[status] += status != playhead_state(playhead, id);
    }
    Record record = {0};
    record_add(&record, "timeline", value_text(run_text(playhead->run, timeline->name)));
    record_add(&record, "tokens", value_count(total));
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++)
        record_add(&record, token_status_name(order[i]), value_count(counts[order[i]]));
    return record;
}

static void add_range(Record *record, const Words *words, const char *const names[3], Range range,
                      RecordShape shape)
{
    if (shape != SHAPE_FLAT) {
        record_add(record, names[0], value_range(words, range));
        return;
    }
    record_add(record, names[1], value_bound(range.low));
    record_add(record, names[2], value_bound(range.high));
}

static void add_token_links(Record *record, const Words *words, TokenId id)
{
    const Playhead *playhead = words->playhead;
    const Token *token = plan_token(playhead->plan, id);
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(LineNumber));
    g_array_append_val(lines, token->line);
    for (Edge edge = 0; edge < EDGE_COUNT; edge++) {
        if (token->event_lines[edge] != LINE_NONE)
            g_array_append_val(lines, token->event_lines[edge]);
    }
    const Interval expected = playhead_expected(playhead, id);
    record_add(record, "number", value_count(id));
    record_add(record, "supposed", value_flag(point_token(playhead->what_if.point) == id));
    record_add(record, "master_number", value_ordinal(token->master));
    record_add(record, "expected", value_range(words, (Range){expected.start, expected.end}));
    record_add(record, "log_lines", value_ids(words, lines));
}

static Value inferred_fields(const Token *token, TokenStatus state)
{
    const char *fields = "";
    if (state != TOKEN_PENDING && (token->inferred || token->ending == ENDING_SKIPPED))
        fields = state == TOKEN_ACTIVE ? "start" : "start end";
    return (Value){VALUE_WORDS, .text = text_of(fields)};
}

Record token_record(const Words *words, TokenId id, RecordShape shape)
{
    static const char *const names[][3] = {{"start", "start_earliest", "start_latest"},
                                           {"end", "end_earliest", "end_latest"},
                                           {"planned", "planned_start", "planned_end"}};
    const Playhead *playhead = words->playhead;
    const bool blank = id == TOKEN_NONE;
    const Token *token = blank ? &(Token){0} : plan_token(playhead->plan, id);
    const TokenStatus state = blank ? TOKEN_PENDING : playhead_state(playhead, id);
    Record record = {0};
    record_add(&record, "id", value_symbol(words, token->id));
    record_add(&record, "timeline",
               value_symbol(words, blank ? SYMBOL_NONE
                                         : plan_timeline(playhead->plan, token->timeline)->name));
    record_add(&record, "value", value_symbol(words, token->value));
    record_add(&record, "state", value_string(token_status_name(state)));
    record_add(&record, "status",
               value_string(token_status_name(blank ? state : playhead_status(playhead, id))));
    for (Edge edge = 0; edge < EDGE_COUNT; edge++)
        add_range(&record, words, names[edge],
                  blank ? RANGE_ANY : playhead_window(playhead, point_of(id, edge)), shape);
    record_add(&record, "slack", value_bound(blank ? NANOS_UNKNOWN : playhead_slack(playhead, id)));
    if (shape == SHAPE_FLAT || token->planned.start != NANOS_UNKNOWN)
        add_range(&record, words, names[2], (Range){token->planned.start, token->planned.end},
                  shape);
    else
        record_add(&record, "planned", value_unknown());
    record_add(&record, "master", id_of(words, token->master));
    const Value reason = token->ending == ENDING_SKIPPED && token->reason == SYMBOL_NONE
                             ? value_string("skipped")
                             : value_symbol(words, token->reason);
    record_add(&record, "reason", state == TOKEN_FAILED ? reason : value_unknown());
    record_add(&record, "inferred", inferred_fields(token, state));
    record_add_place(&record, playhead->run, token->line);
    if (shape == SHAPE_LINKED)
        add_token_links(&record, words, id);
    return record;
}

Record constraint_record(const Words *words, ConstraintId id)
{
    const Playhead *playhead = words->playhead;
    const Constraint *constraint = plan_constraint(playhead->plan, id);
    Record record = {0};
    record_add(&record, "number", value_count(id));
    record_add(&record, "constraint", value_string(constraint_kind_name(constraint->kind)));
    record_add(&record, "relation", value_string(constraint->relation ? constraint->relation : ""));
    record_add(&record, "text", value_string(say_constraint(words, constraint)));
    record_add(&record, "range", value_range(words, constraint->range));
    record_add(&record, "range_text", value_string(say_range(words, constraint->range)));
    record_add(&record, "stated", value_flag(constraint->stated));
    record_add(&record, "broken", value_flag(bitset_has(&playhead->broken, id)));
    record_add(&record, "from", value_ordinal(point_token(constraint->from)));
    record_add(&record, "to", value_ordinal(point_token(constraint->to)));
    record_add_place(&record, playhead->run, constraint->line);
    record_add(&record, "log_line", value_count(constraint->line));
    return record;
}

/* Events may be in another file than the plan, whose lines are kept apart. */
static void add_lines(Record *record, const Words *words, const GArray *lines)
{
    const Run *run = words->playhead->run;
    const SourceId home =
        log_text_place(run->text, plan_token(words->playhead->plan, 1)->line).source;
    Value own = value_list(words, lines->len);
    Value others = value_list(words, lines->len);
    own.list.count = others.list.count = 0;
    for (guint i = 0; i < lines->len; i++) {
        const FilePlace place = log_text_place(run->text, g_array_index(lines, LineNumber, i));
        if (place.source == home)
            own.list.items[own.list.count++] = value_count(place.line);
        else
            others.list.items[others.list.count++] = value_string(
                say(words, "%s:%u", log_text_source_name(run->text, place.source), place.line));
    }
    record_add(record, "lines", own);
    record_add(record, "other_lines", others);
}

Value steps_value(const Words *words, const GArray *steps, RecordShape shape)
{
    const Value list = value_list(words, steps->len);
    g_autoptr(GString) prose = g_string_new(NULL);
    for (guint i = 0; i < steps->len; i++) {
        const Step *step = &g_array_index(steps, Step, i);
        g_string_append_printf(prose, "%s%s", i > 0 ? " " : "", step->text);
        const Value tokens = value_list(words, step->tokens->len);
        for (guint j = 0; j < step->tokens->len; j++)
            tokens.list.items[j] = id_of(words, g_array_index(step->tokens, TokenId, j));
        Record record = {0};
        record_add(&record, "text", value_string(step->text));
        record_add(&record, "role", value_string(step_role_name(step->role)));
        record_add(&record, "adds", value_duration(step->adds));
        add_lines(&record, words, step->lines);
        record_add(&record, "tokens", tokens);
        if (shape == SHAPE_LINKED) {
            record_add(&record, "token_numbers", value_ids(words, step->tokens));
            record_add(&record, "constraint_numbers", value_ids(words, step->constraints));
            record_add(&record, "log_lines", value_ids(words, step->lines));
        }
        list.list.items[i] = value_record(words, &record);
    }
    return shape == SHAPE_FLAT ? value_string(say(words, "%s", prose->str)) : list;
}

Record violation_record(const Words *words, Diagnosis *diagnosis, guint index, RecordShape shape)
{
    const Playhead *playhead = words->playhead;
    const bool blank = index >= diagnosis->violations->len;
    const Violation *violation = blank ? &(Violation){0} : diagnosis_violation(diagnosis, index);
    const Constraint *constraint =
        blank ? &(Constraint){0} : playhead_constraint_of(playhead, violation->limit);
    const TokenId token =
        blank ? TOKEN_NONE : point_token(playhead_offender(playhead, violation->limit));
    g_autoptr(GArray) steps = blank ? NULL : explain_violation(words, diagnosis, index);
    Record record = {0};
    record_add(&record, "kind", value_string(violation_kind_name(violation->kind)));
    record_add(&record, "constraint", value_string(constraint_kind_name(constraint->kind)));
    record_add_place(&record, playhead->run, constraint->line);
    record_add(&record, "by", value_duration(violation->by));
    record_add(&record, "since", value_nanos(blank ? 0 : diagnosis_since(diagnosis, index)));
    record_add(&record, "token", id_of(words, token));
    record_add(&record, "text", value_string(blank ? "" : violation_title(words, violation)));
    record_add(&record, "problem", value_count(violation->problem));
    record_add(&record, "explanation", blank ? value_unknown() : steps_value(words, steps, shape));
    if (shape == SHAPE_LINKED) {
        record_add(&record, "token_number", value_count(token));
        record_add(&record, "constraint_number",
                   value_count(playhead_limit(playhead, violation->limit)->label));
    }
    return record;
}

Record problem_record(const Words *words, Diagnosis *diagnosis, guint index, RecordShape shape)
{
    static const char *const causes[] = {[CAUSE_CONTRADICTION] = "contradiction",
                                         [CAUSE_WINDOW] = "window",
                                         [CAUSE_DELAY] = "delay",
                                         [CAUSE_HASTE] = "haste",
                                         [CAUSE_FAILURE] = "failure"};
    const Problem *problem = diagnosis_problem(diagnosis, index);
    Record record = {0};
    record_add(&record, "cause", value_string(causes[problem->cause]));
    record_add(&record, "token", id_of(words, point_token(problem->point)));
    record_add(&record, "text", value_string(problem_title(words, diagnosis, index)));
    record_add(&record, "note", value_string(problem_note(words, diagnosis, index)));
    record_add(&record, "violations", value_ids(words, problem->violations));
    if (shape == SHAPE_LINKED)
        record_add(&record, "token_number", value_count(point_token(problem->point)));
    return record;
}

GStrv plan_facts(const Playhead *playhead)
{
    g_auto(Words) words = words_new(playhead);
    GPtrArray *facts = g_ptr_array_new();
    g_ptr_array_add(facts, g_strdup(say_count(&words, playhead->plan->timelines->len, "timeline")));
    g_ptr_array_add(facts, g_strdup(say_count(&words, playhead->token_count, "token")));
    g_ptr_array_add(facts, playhead->now == NANOS_UNKNOWN
                               ? g_strdup("before any event")
                               : g_strconcat("now ", say_seconds(&words, playhead->now), NULL));
    const GArray *contradictions = playhead->standpoint.network->contradictions;
    guint contradicting = 0;
    for (guint i = 0; i < contradictions->len; i++) {
        const LimitId last =
            g_array_index(g_array_index(contradictions, Contradiction, i).cycle, LimitId, 0);
        contradicting += playhead_limit(playhead, last)->label <= playhead->constraint_count;
    }
    if (contradicting > 0)
        g_ptr_array_add(facts, g_strdup(say_count(&words, contradicting, "contradiction")));
    guint violated = 0;
    for (guint i = 0; i < playhead->breaches->len; i++)
        violated += g_array_index(playhead->breaches, Breach, i).violated;
    if (violated > 0)
        g_ptr_array_add(facts, g_strdup(say_count(&words, violated, "violation")));
    if (violated < playhead->breaches->len)
        g_ptr_array_add(facts, g_strdup(say_count(&words, playhead->breaches->len - violated,
                                                  "projected violation")));
    g_ptr_array_add(facts, NULL);
    return (GStrv)g_ptr_array_free(facts, FALSE);
}
