/* What `$run playhead` returns: the plan at a time that can be moved, read a piece at a time. */
#include "bindings/plan_commands.h"

#include "analysis/plan/plan_clock.h"
#include "analysis/plan/token_lists.h"
#include "bindings/handle.h"
#include "query/token_query.h"
#include "report/plan_records.h"

static Playhead *playhead_of(const Call *call)
{
    Playhead *playhead = ((Diagnosis *)object_thing(call))->playhead;
    playhead_update(playhead);
    return playhead;
}

static Diagnosis *diagnosis_of(const Call *call)
{
    diagnosis_update(object_thing(call));
    return object_thing(call);
}

/* Reads the first word, which must lie from `least` to below `end`. */
static bool number_word(const Call *call, const char *what, uint32_t least, uint32_t end,
                        uint32_t *number)
{
    if (count_from_tcl(NULL, call->words[0], number) && *number >= least && *number < end)
        return true;
    fail(call->interp, "There is no %s with the number \"%s\" at this time.", what,
         Tcl_GetString(call->words[0]));
    return false;
}

static bool token_word(const Call *call, TokenId *token)
{
    return number_word(call, "token", 1, playhead_of(call)->token_count + 1, token);
}

static int succeed_with_ids(const Call *call, GArray *ids)
{
    succeed(call->interp, ids_to_tcl(ids, 0, ids->len));
    g_array_unref(ids);
    return TCL_OK;
}

static Value known_time(Nanos time)
{
    return value_nanos(time == NANOS_FOREVER ? NANOS_UNKNOWN : time);
}

static int status(const Call *call)
{
    const Playhead *playhead = playhead_of(call);
    const WhatIf what_if = playhead->what_if;
    const bool supposes = what_if.point != POINT_ORIGIN;
    Record record = {0};
    record_add(&record, "now", value_nanos(playhead->now));
    record_add(&record, "at_end", value_flag(playhead->asked == NANOS_FOREVER));
    record_add(&record, "first", known_time(plan_instant_after(playhead->plan, NANOS_UNKNOWN)));
    record_add(&record, "last", known_time(plan_instant_before(playhead->plan, NANOS_FOREVER)));
    record_add(&record, "previous", known_time(plan_instant_before(playhead->plan, playhead->now)));
    record_add(&record, "next", known_time(plan_instant_after(playhead->plan, playhead->now)));
    record_add(&record, "position", value_nanos(plan_position(playhead->run)));
    record_add(&record, "resolution", value_duration(playhead->plan->resolution));
    record_add(&record, "tokens", value_count(playhead->token_count));
    record_add(&record, "constraints", value_count(playhead->constraint_count));
    record_add(&record, "renumberings", value_count(playhead->plan->renumberings));
    record_add(&record, "version", value_count(playhead->version));
    record_add(&record, "supposed_token", value_ordinal(point_token(what_if.point)));
    record_add(&record, "supposed_edge",
               value_text(text_of(supposes ? say_verb(what_if.point, TENSE_PLAIN) : "")));
    record_add(&record, "supposed_time", supposes ? value_nanos(what_if.time) : value_unknown());
    Tcl_Obj *dict = record_to_tcl(&record);
    g_auto(GStrv) facts = plan_facts(playhead);
    dict_put(dict, "facts", strings_to_tcl(facts, g_strv_length(facts)));
    return succeed(call->interp, dict);
}

static int seek(const Call *call)
{
    const char *word = Tcl_GetString(call->words[0]);
    Nanos time = g_str_equal(word, "start") ? NANOS_UNKNOWN : NANOS_FOREVER;
    if (!g_str_equal(word, "start") && !g_str_equal(word, "end") &&
        !bounded_nanos_from_tcl(call->interp, call->words[0], &time))
        return TCL_ERROR;
    playhead_move(playhead_of(call), time, playhead_of(call)->what_if);
    return TCL_OK;
}

static int what_if(const Call *call)
{
    static const char *const edges[] = {[EDGE_START] = "start", [EDGE_END] = "end", NULL};
    TokenId token = TOKEN_NONE;
    int edge = 0;
    WhatIf supposed = {0};
    if (call->count % 3 != 0)
        return fail(call->interp, "Give a token, start or end, and a time; or nothing.");
    if (call->count == 3 && (!token_word(call, &token) ||
                             Tcl_GetIndexFromObj(call->interp, call->words[1], edges, "point",
                                                 TCL_EXACT, &edge) != TCL_OK ||
                             !bounded_nanos_from_tcl(call->interp, call->words[2], &supposed.time)))
        return TCL_ERROR;
    supposed.point = token == TOKEN_NONE ? POINT_ORIGIN : point_of(token, (Edge)edge);
    if (!tcl_can_suppose(call->interp, object_run(call), supposed))
        return TCL_ERROR;
    playhead_move(playhead_of(call), playhead_of(call)->asked, supposed);
    return TCL_OK;
}

static int token(const Call *call)
{
    TokenId id = TOKEN_NONE;
    if (!token_word(call, &id))
        return TCL_ERROR;
    g_auto(Words) words = words_new(playhead_of(call));
    const Record record = token_record(&words, id, SHAPE_LINKED);
    return succeed(call->interp, record_to_tcl(&record));
}

static int constraint(const Call *call)
{
    ConstraintId id = CONSTRAINT_NONE;
    if (!number_word(call, "constraint", 1, playhead_of(call)->constraint_count + 1, &id))
        return TCL_ERROR;
    g_auto(Words) words = words_new(playhead_of(call));
    const Record record = constraint_record(&words, id);
    return succeed(call->interp, record_to_tcl(&record));
}

static int tokens(const Call *call)
{
    int order = BY_DECLARATION;
    int decreasing = 0;
    if ((call->count > 1 && Tcl_GetIndexFromObj(call->interp, call->words[1], token_order_names,
                                                "field", TCL_EXACT, &order) != TCL_OK) ||
        (call->count > 2 &&
         Tcl_GetBooleanFromObj(call->interp, call->words[2], &decreasing) != TCL_OK))
        return TCL_ERROR;
    g_autofree char *query = text_from_tcl(call->words[0]);
    g_auto(Bitset) chosen = token_query_run(playhead_of(call), query);
    return succeed_with_ids(
        call, tokens_in_order(playhead_of(call), &chosen, (TokenOrder)order, decreasing));
}

static int departures(const Call *call)
{
    return succeed_with_ids(call, tokens_departing(playhead_of(call)));
}

static int constraints(const Call *call)
{
    g_autofree char *query = text_from_tcl(call->words[0]);
    g_auto(Bitset) chosen = *query ? token_query_run(playhead_of(call), query) : (Bitset){0};
    return succeed_with_ids(call, constraints_listed(playhead_of(call), *query ? &chosen : NULL));
}

static int constraints_on(const Call *call)
{
    TokenId id = TOKEN_NONE;
    return token_word(call, &id)
               ? succeed_with_ids(call, playhead_constraints_on(playhead_of(call), id))
               : TCL_ERROR;
}

static int violations_of(const Call *call)
{
    TokenId id = TOKEN_NONE;
    return token_word(call, &id)
               ? succeed_with_ids(call, violations_of_token(diagnosis_of(call), id))
               : TCL_ERROR;
}

static int violation(const Call *call)
{
    guint index = 0;
    if (!number_word(call, "violation", 0, diagnosis_of(call)->violations->len, &index))
        return TCL_ERROR;
    g_auto(Words) words = words_new(playhead_of(call));
    const Record record = violation_record(&words, diagnosis_of(call), index, SHAPE_LINKED);
    return succeed(call->interp, record_to_tcl(&record));
}

static int breaking(const Call *call)
{
    const Diagnosis *diagnosis = diagnosis_of(call);
    ConstraintId id = CONSTRAINT_NONE;
    if (!count_from_tcl(call->interp, call->words[0], &id))
        return TCL_ERROR;
    for (guint i = 0; i < diagnosis->violations->len; i++) {
        if (playhead_limit(diagnosis->playhead, diagnosis_violation(diagnosis, i)->limit)->label ==
            id)
            return succeed(call->interp, Tcl_NewWideIntObj(i));
    }
    return TCL_OK;
}

static int problem_count(const Call *call)
{
    return succeed(call->interp, Tcl_NewWideIntObj(diagnosis_of(call)->problems->len));
}

static int problem(const Call *call)
{
    guint index = 0;
    if (!number_word(call, "problem", 0, diagnosis_of(call)->problems->len, &index))
        return TCL_ERROR;
    g_auto(Words) words = words_new(playhead_of(call));
    const Record record = problem_record(&words, diagnosis_of(call), index, SHAPE_LINKED);
    return succeed(call->interp, record_to_tcl(&record));
}

static int why(const Call *call)
{
    TokenId id = TOKEN_NONE;
    if (!token_word(call, &id))
        return TCL_ERROR;
    g_auto(Words) words = words_new(playhead_of(call));
    g_autoptr(GArray) steps = explain_token(&words, object_thing(call), id);
    return succeed(call->interp, value_to_tcl(steps_value(&words, steps, SHAPE_LINKED)));
}

static int at(const Call *call)
{
    LineNumber line = LINE_NONE;
    if (!count_from_tcl(call->interp, call->words[0], &line))
        return TCL_ERROR;
    g_autoptr(GArray) stated = plan_constraints_at_line(playhead_of(call), line);
    Tcl_Obj *dict = Tcl_NewDictObj();
    dict_put(dict, "token",
             value_to_tcl(value_ordinal(
                 line == LINE_NONE ? TOKEN_NONE : plan_token_at_line(playhead_of(call), line))));
    dict_put(dict, "constraints", ids_to_tcl(stated, 0, stated->len));
    return succeed(call->interp, dict);
}

static int time_named(const Call *call)
{
    g_autofree char *text = text_from_tcl(call->words[0]);
    g_autoptr(GError) error = NULL;
    Nanos time = 0;
    return plan_time_parse(object_run(call), text, &time, &error)
               ? succeed(call->interp, Tcl_NewWideIntObj(time))
               : fail_with(call->interp, error);
}

static int seconds(const Call *call)
{
    Nanos time = 0;
    return nanos_from_tcl(call->interp, call->words[0], &time)
               ? succeed(call->interp, string_to_tcl(nanos_as_number(time).text))
               : TCL_ERROR;
}

static int timelines(const Call *call)
{
    const Playhead *playhead = playhead_of(call);
    Tcl_Obj *list = result_list(call);
    for (guint i = 0; i < playhead->plan->timelines->len; i++) {
        const Record record = timeline_record(playhead, i);
        list_add(list, record_to_tcl(&record));
    }
    return TCL_OK;
}

static const Subcommand subcommands[] = {
    {"at", "line", 1, 1, at},
    {"breaking", "constraint", 1, 1, breaking},
    {"close", NULL, 0, 0, object_close},
    {"constraint", "number", 1, 1, constraint},
    {"constraints", "query", 1, 1, constraints},
    {"constraintson", "token", 1, 1, constraints_on},
    {"departures", NULL, 0, 0, departures},
    {"problem", "index", 1, 1, problem},
    {"problems", NULL, 0, 0, problem_count},
    {"seconds", "time", 1, 1, seconds},
    {"seek", "time|start|end", 1, 1, seek},
    {"status", NULL, 0, 0, status},
    {"time", "text", 1, 1, time_named},
    {"timelines", NULL, 0, 0, timelines},
    {"token", "number", 1, 1, token},
    {"tokens", "query ?field? ?decreasing?", 1, 3, tokens},
    {"violation", "index", 1, 1, violation},
    {"violationsof", "token", 1, 1, violations_of},
    {"whatif", "?token start|end time?", 0, 3, what_if},
    {"why", "token", 1, 1, why},
    {0},
};

static const ObjectKind kind = {"playhead", subcommands, (GDestroyNotify)diagnosis_free};

int handle_playhead(const Call *call)
{
    if (!tcl_needs_plan(call->interp, handle_run(call)))
        return TCL_ERROR;
    g_autoptr(Playhead) playhead = playhead_new(handle_run(call));
    return succeed(call->interp, object_new(call->interp, &kind, handle_workspace(call),
                                            diagnosis_new(playhead)));
}

Playhead *playhead_object_named(Tcl_Interp *interp, Tcl_Obj *name, const Workspace *workspace)
{
    const Diagnosis *diagnosis = object_named(interp, name, &kind, workspace);
    return diagnosis ? diagnosis->playhead : NULL;
}
