/* What a handle tells of its plan, all at once. */
#include "bindings/plan_commands.h"

#include "analysis/plan/plan_clock.h"
#include "analysis/plan/token_lists.h"
#include "bindings/handle.h"
#include "query/token_query.h"
#include "report/plan_records.h"

bool tcl_needs_plan(Tcl_Interp *interp, const Run *run)
{
    if (!run->plan)
        fail(interp, "None of the logs holds a plan.");
    return run->plan != NULL;
}

static bool point_from_tcl(Tcl_Interp *interp, const Run *run, Tcl_Obj *word, PointId *point)
{
    g_autofree char *name = text_from_tcl(word);
    g_autoptr(GError) error = NULL;
    *point = plan_point_named(run, name, &error);
    if (error)
        fail_with(interp, error);
    return !error;
}

bool tcl_can_suppose(Tcl_Interp *interp, const Run *run, WhatIf what_if)
{
    g_autoptr(GError) error = NULL;
    if (what_if.point != POINT_ORIGIN &&
        !plan_can_suppose(run, what_if.point, what_if.time, &error))
        fail_with(interp, error);
    return !error;
}

static bool what_if_from_tcl(Tcl_Interp *interp, const Run *run, Tcl_Obj *pair, WhatIf *what_if)
{
    Tcl_Size count = 0;
    Tcl_Obj **words = NULL;
    if (Tcl_ListObjGetElements(interp, pair, &count, &words) != TCL_OK)
        return false;
    if (count != 2)
        fail(interp, "-whatif takes a list of a token and a time.");
    return count == 2 && point_from_tcl(interp, run, words[0], &what_if->point) &&
           bounded_nanos_from_tcl(interp, words[1], &what_if->time) &&
           tcl_can_suppose(interp, run, *what_if);
}

/* Reads the first `count` words as options. */
static Diagnosis *diagnose(const Call *call, int count)
{
    static const char *const names[] = {"-at", "-whatif", NULL};
    const Run *run = handle_run(call);
    Nanos at = NANOS_FOREVER;
    WhatIf what_if = {0};
    if (!tcl_needs_plan(call->interp, run))
        return NULL;
    for (int i = 0; i < count; i += 2) {
        int option = 0;
        if (Tcl_GetIndexFromObj(call->interp, call->words[i], names, "option", TCL_EXACT,
                                &option) != TCL_OK)
            return NULL;
        if (i + 1 == count)
            fail(call->interp, "Give a value for every option.");
        if (i + 1 == count ||
            !(option == 0 ? bounded_nanos_from_tcl(call->interp, call->words[i + 1], &at)
                          : what_if_from_tcl(call->interp, run, call->words[i + 1], &what_if)))
            return NULL;
    }
    return diagnosis_at(run, at, what_if);
}

static Tcl_Obj *tokens_to_tcl(const Playhead *playhead, const Bitset *chosen, uint32_t limit)
{
    g_auto(Words) words = words_new(playhead);
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    RecordConverter converter = {0};
    for (TokenId id = 1; id <= playhead->token_count && limit > 0; id++) {
        if (chosen && !bitset_has(chosen, id))
            continue;
        const Record record = token_record(&words, id, SHAPE_NESTED);
        list_add(list, record_converter_next(&converter, &record));
        words_forget(&words);
        limit--;
    }
    return list;
}

int answer_tokens(Tcl_Interp *interp, const Run *run, const char *query, uint32_t limit)
{
    if (!tcl_needs_plan(interp, run))
        return TCL_ERROR;
    g_autoptr(Playhead) playhead = playhead_new(run);
    playhead_update(playhead);
    g_auto(Bitset) chosen = token_query_run(playhead, query);
    return succeed(interp, tokens_to_tcl(playhead, &chosen, limit));
}

static Tcl_Obj *problems_to_tcl(Diagnosis *diagnosis, bool explained)
{
    g_auto(Words) words = words_new(diagnosis->playhead);
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    for (guint i = 0; i < diagnosis->problems->len; i++) {
        Record record = problem_record(&words, diagnosis, i, SHAPE_NESTED);
        g_autoptr(GArray) steps = explained ? explain_problem(&words, diagnosis, i) : NULL;
        if (steps)
            record_add(&record, "explanation", steps_value(&words, steps, SHAPE_NESTED));
        list_add(list, record_to_tcl(&record));
        words_forget(&words);
    }
    return list;
}

static void add_violation(Tcl_Obj *list, Diagnosis *diagnosis, guint index)
{
    g_auto(Words) words = words_new(diagnosis->playhead);
    const Record record = violation_record(&words, diagnosis, index, SHAPE_NESTED);
    list_add(list, record_to_tcl(&record));
}

int handle_plan(const Call *call)
{
    g_autoptr(Diagnosis) diagnosis = diagnose(call, call->count);
    if (!diagnosis)
        return TCL_ERROR;
    g_auto(Words) words = words_new(diagnosis->playhead);
    const Record record = plan_record(&words, diagnosis);
    Tcl_Obj *dict = record_to_tcl(&record);
    Tcl_Obj *violations = Tcl_NewListObj(0, NULL);
    diagnosis_find_every_since(diagnosis);
    for (guint i = 0; i < diagnosis->violations->len; i++)
        add_violation(violations, diagnosis, i);
    dict_put(dict, "tokens", tokens_to_tcl(diagnosis->playhead, NULL, UINT32_MAX));
    dict_put(dict, "violations", violations);
    dict_put(dict, "problems", problems_to_tcl(diagnosis, false));
    return succeed(call->interp, dict);
}

int handle_explain(const Call *call)
{
    const bool names_token = call->count % 2 == 1;
    g_autoptr(Diagnosis) diagnosis = diagnose(call, call->count - names_token);
    PointId point = POINT_ORIGIN;
    if (!diagnosis || (names_token && !point_from_tcl(call->interp, handle_run(call),
                                                      call->words[call->count - 1], &point)))
        return TCL_ERROR;
    if (!names_token)
        return succeed(call->interp, problems_to_tcl(diagnosis, true));
    g_autoptr(GArray) indexes = violations_of_token(diagnosis, point_token(point));
    Tcl_Obj *list = result_list(call);
    for (guint i = 0; i < indexes->len; i++)
        add_violation(list, diagnosis, g_array_index(indexes, guint, i));
    return TCL_OK;
}
