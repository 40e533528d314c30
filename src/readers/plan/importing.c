#include "readers/plan/importing.h"

#include <inttypes.h>

const PlanTimeline *import_timeline(Run *run, Symbol name, bool ordered, LineNumber line)
{
    const PlanTimeline *known = plan_find_timeline(run->plan, name);
    const PlanTimeline added = {.name = name, .line = line, .ordered = ordered, .gap = RANGE_ANY};
    return known ? known : plan_add_timeline(run->plan, added);
}

Token *import_find_token(const Run *run, Symbol id)
{
    const TokenId token = plan_find_token(run->plan, id);
    return token == TOKEN_NONE ? NULL : plan_token(run->plan, token);
}

Symbol import_occurrence(Run *run, Symbol name, uint32_t number)
{
    if (number == 0)
        return name;
    g_autofree char *id = g_strdup_printf("%s #%" PRIu32, run_text(run, name).bytes, number);
    return symbols_intern(run->symbols, text_of(id));
}

Symbol import_next_occurrence(Run *run, Symbol name, GHashTable *cursors,
                              bool (*is_free)(const Token *token))
{
    for (guint number = GPOINTER_TO_UINT(g_hash_table_lookup(cursors, GUINT_TO_POINTER(name)));;
         number++) {
        const Symbol id = import_occurrence(run, name, number);
        const Token *token = import_find_token(run, id);
        if (!token || (is_free && is_free(token))) {
            g_hash_table_insert(cursors, GUINT_TO_POINTER(name), GUINT_TO_POINTER(number));
            return id;
        }
    }
}

bool import_parse_bound(Text text, Nanos *bound)
{
    const bool negative = text_starts_with(text, text_of("-"));
    const Text size = text_skip(text, negative || text_starts_with(text, text_of("+")));
    if (size.length < strlen("inf") || g_ascii_strncasecmp(size.bytes, "inf", strlen("inf")) != 0)
        return nanos_parse_seconds(text, bound);
    *bound = negative ? NANOS_UNKNOWN : NANOS_FOREVER;
    return true;
}

void import_warn_of_empty_range(Run *run, Range range, LineNumber line)
{
    run_warn_of_mistake(run, line, "The range [%s, %s] is empty, so it is left out.",
                        nanos_as_number(range.low).text, nanos_as_number(range.high).text);
}

void import_window(Run *run, Symbol id, ConstraintKind kind, Range range, LineNumber line)
{
    if (range.low > range.high) {
        import_warn_of_empty_range(run, range, line);
        return;
    }
    /* Planners write {+inf} for what never ends, which no time could satisfy. */
    if (range.low == NANOS_FOREVER || range.high == NANOS_UNKNOWN ||
        (range.low == NANOS_UNKNOWN && range.high == NANOS_FOREVER))
        return;
    GArray *constraints = run->plan->constraints;
    plan_constrain_token(run->plan, plan_find_token(run->plan, id), kind, range, true);
    g_array_index(constraints, Constraint, constraints->len - 1).line = line;
}

void import_withdraw_plan(Run *run, SourceId source)
{
    Plan *plan = run->plan;
    const char *name = log_text_source_name(run->text, source);
    g_autofree bool *removed = g_new0(bool, plan_token_count(plan) + 1);
    bool any = false;
    for (TokenId id = 1; id <= plan_token_count(plan); id++) {
        Token *token = plan_token(plan, id);
        const SourceId own = log_text_place(run->text, token->line).source;
        if (!g_str_equal(log_text_source_name(run->text, own), name))
            continue;
        any = true;
        token->planned = (Interval){NANOS_UNKNOWN, NANOS_UNKNOWN};
        removed[id] = token->happened[EDGE_START] == NANOS_UNKNOWN;
    }
    if (any)
        plan_remove_tokens(plan, removed);
}

void import_note_last_plan(Run *run, uint32_t plans, LineNumber line)
{
    if (plans > 1)
        run_warn(run, line, "The file holds %s plans. Only the last, which begins here, is shown.",
                 count_as_caption(plans).text);
}
