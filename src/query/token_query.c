#include "query/token_query.h"

#include "query/pattern.h"
#include "readers/time_range.h"

typedef enum {
    FIELD_TOKEN,
    FIELD_TIMELINE,
    FIELD_VALUE,
    FIELD_STATE,
    FIELD_START,
    FIELD_END,
    FIELD_DURATION,
    FIELD_SLACK,
    FIELD_NONE, /* a bare word */
    FIELD_FOREIGN,
} TokenField;

const char *token_query_field_name(size_t index)
{
    static const char *const names[FIELD_NONE] = {"token", "timeline", "value",    "state",
                                                  "start", "end",      "duration", "slack"};
    return index < FIELD_NONE ? names[index] : NULL;
}

static TokenField field_of(const QueryNode *node)
{
    for (TokenField field = 0; node->field.text && field < FIELD_NONE; field++) {
        if (g_ascii_strcasecmp(node->field.text, token_query_field_name(field)) == 0)
            return field;
    }
    return node->field.text ? FIELD_FOREIGN : FIELD_NONE;
}

static QuerySubject subject_of(const QuerySyntax *syntax)
{
    QuerySubject subject = SUBJECT_ANY;
    for (guint i = 0; i < syntax->nodes->len; i++) {
        const QueryNode *node = syntax->nodes->pdata[i];
        if (node->kind == NODE_TERM && field_of(node) != FIELD_NONE)
            subject =
                MAX(subject, field_of(node) == FIELD_FOREIGN ? SUBJECT_DELIVERIES : SUBJECT_TOKENS);
    }
    return subject;
}

QuerySubject query_subject(const char *text)
{
    g_auto(QuerySyntax) syntax = query_syntax_new();
    return query_syntax_parse(&syntax, text) ? subject_of(&syntax) : SUBJECT_DELIVERIES;
}

bool query_lists_tokens(const Run *run, const char *text)
{
    return run_is_only_plan(run) || query_subject(text) == SUBJECT_TOKENS;
}

typedef struct {
    TokenField field;
    Relation relation;
    Pattern *pattern;
    unsigned statuses;
    Nanos time;
    GString *scratch;
} Term;

static void term_clear(Term *term)
{
    g_clear_pointer(&term->pattern, pattern_free);
    g_string_free(term->scratch, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Term, term_clear)

static void choose_statuses(QuerySyntax *syntax, const QueryNode *node, Term *term)
{
    for (TokenStatus status = 0; status < TOKEN_STATUS_COUNT; status++)
        term->statuses |= (unsigned)pattern_matches(
                              term->pattern, text_of(token_status_name(status)), term->scratch)
                          << status;
    if (term->statuses == 0)
        query_syntax_fail(
            syntax, node->value.span,
            "Expected one of: pending, active, completed, failed, at_risk, violated.");
}

static Term term_new(QuerySyntax *syntax, const QueryNode *node)
{
    Term term = {field_of(node), node->relation, .scratch = g_string_new(NULL)};
    g_autoptr(GError) error = NULL;
    if (term.field == FIELD_FOREIGN) {
        query_syntax_fail(syntax, node->field.span,
                          "Expected a token's field (token, timeline, value, state, start, end, "
                          "duration, slack), since the query has one.");
    } else if (term.field >= FIELD_START && term.field < FIELD_NONE) {
        if (!nanos_parse_seconds(text_of(node->value.text), &term.time))
            duration_parse(node->value.text, &term.time, &error);
    } else if (node->relation >= RELATION_LESS) {
        query_syntax_fail(syntax, (QuerySpan){node->field.span.end, node->value.span.start},
                          "Expected a colon here, since %s is text and has no order.",
                          node->field.text);
    } else {
        term.pattern =
            pattern_new(node->value, term.field == FIELD_NONE ? MATCH_PART : MATCH_WHOLE, &error);
    }
    if (error)
        query_syntax_fail(syntax, node->value.span, "%s", error->message);
    if (term.pattern && term.field == FIELD_STATE)
        choose_statuses(syntax, node, &term);
    return term;
}

bool token_query_check(QuerySyntax *syntax)
{
    if (subject_of(syntax) != SUBJECT_TOKENS)
        return false;
    for (guint i = 0; i < syntax->nodes->len; i++) {
        const QueryNode *node = syntax->nodes->pdata[i];
        if (node->kind == NODE_TERM) {
            Term term = term_new(syntax, node);
            term_clear(&term);
        }
    }
    return true;
}

static bool text_matches(const Playhead *playhead, const Term *term, TokenId id)
{
    const Token *token = plan_token(playhead->plan, id);
    if (term->field == FIELD_STATE)
        return (term->statuses &
                (1U << playhead_state(playhead, id) | 1U << playhead_status(playhead, id))) != 0;
    const Symbol symbols[] = {[FIELD_TOKEN] = token->id,
                              [FIELD_TIMELINE] =
                                  plan_timeline(playhead->plan, token->timeline)->name,
                              [FIELD_VALUE] = token->value};
    for (TokenField field = 0; field < G_N_ELEMENTS(symbols); field++) {
        if ((term->field == field || term->field == FIELD_NONE) &&
            pattern_matches(term->pattern, run_text(playhead->run, symbols[field]), term->scratch))
            return true;
    }
    return term->field == FIELD_VALUE &&
           pattern_matches(term->pattern, token_value_name(playhead->run, token), term->scratch);
}

static bool term_holds(const Playhead *playhead, const Term *term, TokenId id)
{
    if (term->pattern)
        return text_matches(playhead, term, id) != (term->relation == RELATION_UNEQUAL);
    const Interval expected = playhead_expected(playhead, id);
    Nanos value = term->field == FIELD_START ? expected.start : expected.end;
    if (term->field == FIELD_DURATION)
        value -= expected.start;
    if (term->field == FIELD_SLACK)
        value = playhead_slack(playhead, id);
    return value != NANOS_UNKNOWN &&
           relation_holds(term->relation, (value > term->time) - (value < term->time));
}

static Bitset matches_of(const Playhead *playhead, QuerySyntax *syntax, const QueryNode *node)
{
    Bitset set = {0};
    if (node->kind == NODE_TERM) {
        g_auto(Term) term = term_new(syntax, node);
        for (TokenId id = 1; !syntax->error && id <= playhead->token_count; id++)
            bitset_put(&set, id, term_holds(playhead, &term, id));
        return set;
    }
    for (TokenId id = 1; id <= playhead->token_count; id++)
        bitset_put(&set, id, node->kind != NODE_ANY);
    for (guint i = 0; i < node->children->len; i++) {
        g_auto(Bitset) part = matches_of(playhead, syntax, node->children->pdata[i]);
        for (TokenId id = 1; id <= playhead->token_count; id++) {
            if (bitset_has(&part, id) != (node->kind == NODE_ALL))
                bitset_put(&set, id, node->kind == NODE_ANY);
        }
    }
    return set;
}

Bitset token_query_run(const Playhead *playhead, const char *text)
{
    g_auto(QuerySyntax) syntax = query_syntax_new();
    if (!query_syntax_parse(&syntax, text) || subject_of(&syntax) == SUBJECT_DELIVERIES ||
        (token_query_check(&syntax) && syntax.error))
        return (Bitset){0};
    return matches_of(playhead, &syntax, syntax.root);
}
