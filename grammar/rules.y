/* The shape of one rule. A word is a keyword only where the grammar expects that keyword, so new
 * forms can be added without taking names away from the rules that users have stored. For that to
 * hold, a new form must not begin where a message's name may, unless with a reserved word:
 * those from COMPONENT to AUTOMATON. */

%define api.prefix {rules_yy}
%define api.token.prefix {RULES_}
%define api.token.raw
%define api.pure full
%define api.push-pull push
%define api.location.type {QuerySpan}
%define parse.error custom
%define parse.lac full
%locations
%parse-param {RuleBuilder *builder}
%expect 0

%code requires {
#include "analysis/rules/contract_builder.h"
}

%code provides {
/* What the token that was just scanned is to the parser: a keyword, a name, or itself. */
int rules_token_in_place(rules_yypstate *parser, const RuleBuilder *builder, int token);
}

%code {
#define YYMAXDEPTH 200
#define YYLLOC_DEFAULT(result, parts, count) \
    ((result) = (count) > 0 ? (QuerySpan){YYRHSLOC(parts, 1).start, YYRHSLOC(parts, count).end} \
                            : (QuerySpan){YYRHSLOC(parts, 0).end, YYRHSLOC(parts, 0).end})

#define RULE (builder->rule)
#define CHECK(success) do { if (!(success)) YYABORT; } while (0)
#define MISPLACED_TERM "Expected this indented under a component or the system. Quote it if it names a message."
#define ADD(selector) CHECK(rule_builder_add(builder, selector))

/* Only reached when the parser's stack is full. */
static void rules_yyerror(const QuerySpan *span, RuleBuilder *builder, const char *message)
{
    (void)message;
    rule_set_fail(builder->set, *span, "The rule is nested too deeply.");
}
}

%union {
    Selector *selector;
    Stage stage;
    Nanos duration;
    uint32_t number;
    CountRange count;
    Fringes fringes;
    Automaton *automaton;
}

%token END 0 "the end of the rule"
%token NAME "a name" QUOTED "a quoted name" QUERY "a query in parentheses"
%token NUMBER "a number" AMOUNT "a duration" RATE "a rate in Hz"
%token COMMA "a comma" COLON "a colon" STOP "a full stop" PERCENT "a % sign" PLUS_MINUS "a ± sign"
%token SEMICOLON "a semicolon"
%token UNCLOSED_QUOTE "an open quote" UNCLOSED_QUERY "an open query" STRAY "a stray character"

/* Keywords, spelled by their aliases. Those up to AUTOMATON are not suggested after a mistake. */
%token A "a" AN "an" THE "the" FROM "from" IF "if"
%token MUST "must" NOT "not" SECOND "second" MINUTE "minute" HOUR "hour"
%token COMPONENT "component" SYSTEM "system" CONTRACT "contract" ASSUME "assume"
%token GUARANTEE "guarantee" DEFINE "define" AUTOMATON "automaton"
%token TITLE "rule" EACH "each" NEVER "never" AFTER "after" UNTIL "until" BETWEEN "between"
%token IGNORE "ignore" FIRST "first" LAST "last"
%token IS "is" ALWAYS "always" HAS "has" LEADS "leads" OCCURS "occurs" ONLY "only"
%token FOLLOWED "followed" PRECEDED "preceded" CAUSED "caused" BY "by" THEN "then" TO "to"
%token AND "and" ALTERNATE "alternate" REPEAT "repeat" IN "in" ORDER "order"
%token STARTING "starting" ANYWHERE "anywhere" START "start" FINISH "end" OF "of" ANY "any"
%token WITHIN "within" WITH "with" SAME "same" ITS "its" AS "as"
%token EVERY "every" EXACTLY "exactly" AT "at" LEAST "least" MOST "most"
%token ANSWERS "answers" GLUE "glue" FORBIDS "forbids" RESTS "rests"
%token BE "be" HAVE "have" LEAD "lead" OCCUR "occur"
%token ONCE "once" TWICE "twice" TIMES "times" PER "per"

%type <selector> selector instant messages
%type <stage> edge
%type <duration> rate unit window duration first last
%type <fringes> ignored
%type <number> number times
%type <count> count
%type <automaton> automaton

/* In "a (took>1s)", the article is a message's name. */
%precedence QUERY
%precedence ARTICLE_AS_NAME

%%

statement
    : title rule stop               { CHECK(rule_builder_finish(builder, @2)); }
    | rule stop                     { CHECK(rule_builder_finish(builder, @1)); }
    | IGNORE ignored stop           { builder->set->ignored = $2; }
    | COMPONENT component_name colon terms stop
    | COMPONENT component_name colon stop
    | SYSTEM system_title system_terms stop     { CHECK(contract_end_system(builder, @$)); }
    | AUTOMATON automaton_name colon body stop
    | DEFINE name AS selector stop  { CHECK(contract_define(builder, @2, $4)); }
    | ASSUME                        { rule_set_fail(builder->set, @1, MISPLACED_TERM); YYABORT; }
    | GUARANTEE                     { rule_set_fail(builder->set, @1, MISPLACED_TERM); YYABORT; }
    | CONTRACT                      { rule_set_fail(builder->set, @1, "This word is reserved at the start of a rule. Quote it if it names a message."); YYABORT; }
    ;

stop: %empty | STOP;
colon: %empty | COLON;

component_name: name                { CHECK(contract_begin_component(builder, @1)); };
automaton_name: name                { CHECK(automaton_begin_named(builder, @1)); };

system_title
    : the_contract colon            { CHECK(contract_begin_system(builder, (QuerySpan){@$.end, @$.end})); }
    | the_contract name COLON       { CHECK(contract_begin_system(builder, @2)); }
    ;

the_contract: %empty | CONTRACT;
terms: term | terms term;
system_terms: system_term | system_terms system_term;

system_term
    : term
    | GLUE automaton                { g_ptr_array_add(builder->set->contracts->glue, $2); }
    ;

term
    : ASSUME automaton              { g_ptr_array_add(builder->contract->assumptions, $2); }
    | GUARANTEE automaton           { g_ptr_array_add(builder->contract->guarantees, $2); }
    | ANSWERS selector WITH selector WITHIN duration semicolon {
        CHECK(contract_promise(builder, (Promise){$2, $4, $6}));
    }
    ;

automaton
    : colon name semicolon          { $$ = automaton_named(builder, @2); }
    | colon body                    { $$ = automaton_end(builder); }
    ;

body
    : transition semicolon
    | body transition semicolon
    | body FORBIDS events semicolon { bitset_clear(&builder->mentioned); }
    | body RESTS IN resting semicolon
    ;

transition: name events name        { CHECK(automaton_connect(builder, @1, @3)); };
semicolon: %empty | SEMICOLON;

events
    : name                          { automaton_mention(builder, @1); }
    | events COMMA name             { automaton_mention(builder, @3); }
    ;

resting
    : name                          { CHECK(automaton_rest(builder, @1)); }
    | resting COMMA name            { CHECK(automaton_rest(builder, @3)); }
    ;

ignored
    : first                         { $$ = (Fringes){$1, 0}; }
    | last                          { $$ = (Fringes){0, $1}; }
    | first AND last                { $$ = (Fringes){$1, $3}; }
    ;

first: the FIRST duration           { $$ = $3; };
last: the LAST duration             { $$ = $3; };
the: %empty | THE;

title
    : TITLE NAME COLON              { CHECK(rule_builder_title(builder, @2)); }
    | TITLE QUOTED COLON            { CHECK(rule_builder_title(builder, @2)); }
    ;

rule: claim | scope COMMA claim;

scope
    : AFTER selector                { RULE->opener = $2; }
    | UNTIL selector                { RULE->closer = $2; }
    | AFTER selector UNTIL selector { RULE->opener = $2; RULE->closer = $4; }
    | BETWEEN selector AND selector { RULE->opener = $2; RULE->closer = $4; }
    ;

claim
    : NEVER step                    { RULE->claim = CLAIM_TOTAL; }
    | step predicate
    | EACH step predicate
    | EVERY step predicate
    | step more_steps in_turn beginning clauses { RULE->claim = CLAIM_CYCLE; }
    ;

predicate
    : has QUERY                     { RULE->claim = CLAIM_HAS; ADD(rule_builder_caption(builder, rule_builder_condition(builder, rule_builder_selector(builder), @2), @2)); }
    | is FOLLOWED clauses BY sequence clauses   { RULE->claim = CLAIM_FOLLOWED; }
    | is_never FOLLOWED by_step     { RULE->claim = CLAIM_NOT_FOLLOWED; }
    | is PRECEDED by_step           { RULE->claim = CLAIM_PRECEDED; }
    | only AFTER step clauses       { RULE->claim = CLAIM_PRECEDED; }
    | leads TO step clauses         { RULE->claim = CLAIM_LEADS_TO; }
    | is CAUSED by_step             { RULE->claim = CLAIM_CAUSED; }
    | occurs frequency
    ;

is: IS | MUST BE;
is_never: IS NEVER | MUST NEVER BE | MUST NOT BE;
has: HAS | ALWAYS HAS | MUST HAVE | MUST ALWAYS HAVE;
leads: LEADS | MUST LEAD;
occurs: OCCURS | MUST OCCUR;
only: ONLY | occurs ONLY;
by_step: clauses BY step clauses;
sequence: step | sequence THEN step | sequence COMMA THEN step;
more_steps: separator step | more_steps separator step;
separator: COMMA | AND;
in_turn: ALTERNATE | REPEAT IN ORDER;

beginning
    : %empty
    | STARTING ANYWHERE             { RULE->starts_anywhere = true; }
    ;

clauses
    : %empty
    | clauses WITHIN duration       { CHECK(rule_builder_limit(builder, $3, (QuerySpan){@2.start, @3.end})); }
    | clauses WITH the SAME same_fields
    | clauses WITH ITS moved_fields
    ;

same_fields
    : NAME                          { rule_builder_fields(builder, @1, @1); }
    | same_fields AND NAME          { rule_builder_fields(builder, @3, @3); }
    ;

moved_fields
    : NAME AS NAME                  { rule_builder_fields(builder, @1, @3); }
    | moved_fields AND NAME AS NAME { rule_builder_fields(builder, @3, @5); }
    ;

frequency
    : count                         { RULE->claim = CLAIM_TOTAL; RULE->count = $1; }
    | count PER step                { RULE->claim = CLAIM_PER_CYCLE; RULE->count = $1; }
    | count EVERY window            { CHECK(rule_builder_window(builder, $1, $3, 0, @3)); }
    | count PER window              { CHECK(rule_builder_window(builder, $1, $3, 0, @3)); }
    | AT LEAST EVERY window         { CHECK(rule_builder_window(builder, (CountRange){1, COUNT_UNLIMITED}, $4, 0, @4)); }
    | AT MOST EVERY window          { CHECK(rule_builder_window(builder, (CountRange){0, 1}, $4, 0, @4)); }
    | AT LEAST rate                 { CHECK(rule_builder_window(builder, (CountRange){1, COUNT_UNLIMITED}, $3, 0, @3)); }
    | AT MOST rate                  { CHECK(rule_builder_window(builder, (CountRange){0, 1}, $3, 0, @3)); }
    | EVERY window                  { CHECK(rule_builder_window(builder, (CountRange){1, 1}, $2, 0, @2)); }
    | EVERY amount PLUS_MINUS amount {
        Nanos period = 0, tolerance = 0;
        CHECK(rule_builder_duration_like(builder, @2, @4, &period) && rule_builder_duration(builder, @4, &tolerance));
        CHECK(rule_builder_window(builder, (CountRange){1, 1}, period, tolerance, (QuerySpan){@2.start, @4.end}));
    }
    | EVERY amount PLUS_MINUS NUMBER PERCENT {
        Nanos period = 0;
        CHECK(rule_builder_duration(builder, @2, &period) && rule_builder_period(builder, period, @4, @2));
    }
    | AT rate                       { CHECK(rule_builder_window(builder, (CountRange){1, 1}, $2, 0, @2)); }
    | AT rate PLUS_MINUS NUMBER PERCENT { CHECK(rule_builder_period(builder, $2, @4, @2)); }
    | AT rate PLUS_MINUS duration   { CHECK(rule_builder_window(builder, (CountRange){1, 1}, $2, $4, (QuerySpan){@2.start, @4.end})); }
    ;

window: duration | unit;
rate: RATE                          { CHECK(rule_builder_rate(builder, @1, &$$)); };

unit
    : SECOND                        { $$ = NANOS_SECOND; }
    | MINUTE                        { $$ = 60 * NANOS_SECOND; }
    | HOUR                          { $$ = 3600 * NANOS_SECOND; }
    ;

count
    : times                         { $$ = (CountRange){$1, $1}; }
    | EXACTLY times                 { $$ = (CountRange){$2, $2}; }
    | AT LEAST times                { $$ = (CountRange){$3, COUNT_UNLIMITED}; }
    | AT MOST times                 { $$ = (CountRange){0, $3}; }
    | number TO number TIMES        { $$ = (CountRange){$1, $3}; CHECK($1 <= $3 || rule_set_fail(builder->set, @$, "Expected the smaller number first.")); }
    ;

times
    : ONCE                          { $$ = 1; }
    | TWICE                         { $$ = 2; }
    | number TIMES
    ;

number: NUMBER                      { CHECK(rule_builder_count(builder, @1, &$$)); };
duration: amount                    { CHECK(rule_builder_duration(builder, @1, &$$)); };
amount: AMOUNT | NUMBER | NUMBER NAME;

step: selector                      { ADD($1); };

selector
    : instant
    | instant IF ANY                { $$ = $1; $$->may_be_absent = true; }
    ;

instant
    : messages                      { $$ = rule_builder_caption(builder, $1, @1); }
    | article instant               { $$ = $2; }
    | edge OF instant               { $$ = rule_builder_caption(builder, $3, @$); $$->stage = $1; }
    ;

edge
    : START                         { $$ = STAGE_STARTED; }
    | FINISH                        { $$ = STAGE_ENDED; }
    ;

messages
    : first_name                    { $$ = rule_builder_term(builder, rule_builder_selector(builder), "name", @1); }
    | QUERY                         { $$ = rule_builder_condition(builder, rule_builder_selector(builder), @1); }
    | messages FROM name            { $$ = rule_builder_term(builder, $1, "from", @3); }
    | messages TO name              { $$ = rule_builder_term(builder, $1, "to", @3); }
    | messages QUERY                { $$ = rule_builder_condition(builder, $1, @2); }
    ;

first_name: name | article %prec ARTICLE_AS_NAME | START | FINISH;
name: NAME | QUOTED;
article: A | AN | THE;

%%

typedef struct {
    yysymbol_kind_t tokens[YYNTOKENS];
    int count;
} Expected;

static bool expects(const Expected *expected, int token)
{
    for (int i = 0; i < expected->count; i++) {
        if ((int)expected->tokens[i] == token)
            return true;
    }
    return false;
}

/* END if the word is no keyword. */
static int keyword_spelled(Text word)
{
    for (int token = RULES_A; token <= RULES_PER; token++) {
        const char *spelling = yysymbol_name(token);
        if (strlen(spelling) == word.length && g_ascii_strncasecmp(spelling, word.bytes, word.length) == 0)
            return token;
    }
    return RULES_END;
}

bool rule_builder_is_keyword(const char *word)
{
    return keyword_spelled(text_of(word)) != RULES_END;
}

int rules_token_in_place(rules_yypstate *parser, const RuleBuilder *builder, int token)
{
    const QuerySpan span = builder->token;
    const int meant = token == RULES_NAME
        ? keyword_spelled((Text){builder->set->text->str + span.start, span.end - span.start})
        : token;
    if (meant == RULES_END || (token != RULES_NAME && token != RULES_NUMBER && token != RULES_AMOUNT && token != RULES_RATE))
        return token;
    Expected expected;
    expected.count = yypstate_expected_tokens(parser, expected.tokens, YYNTOKENS);
    return expects(&expected, meant) ? meant : RULES_NAME;
}

/* What may follow a message's name goes without saying, and so do the ways to write one. */
static bool is_worth_suggesting(const Expected *expected, int token)
{
    if (token == RULES_ASSUME || token == RULES_GUARANTEE)
        return expects(expected, RULES_ANSWERS);
    if (token == RULES_NOT)
        return expects(expected, RULES_BE);
    if (token >= RULES_A && token <= RULES_AUTOMATON)
        return false;
    switch (token) {
    case RULES_QUOTED:
    case RULES_STOP:
    case RULES_SEMICOLON:
    case RULES_START:
    case RULES_FINISH:
    case RULES_END:
        return false;
    case RULES_NUMBER:
        return !expects(expected, RULES_AMOUNT);
    case RULES_TO:
    case RULES_QUERY:
        return !expects(expected, RULES_IF);
    default:
        return true;
    }
}

static char *list_choices(const Expected *expected)
{
    g_autoptr(GPtrArray) choices = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < expected->count; i++) {
        const int token = expected->tokens[i];
        if (is_worth_suggesting(expected, token))
            g_ptr_array_add(choices, g_strdup_printf(token >= RULES_A ? "\"%s\"" : "%s", yysymbol_name(token)));
    }
    if (expects(expected, RULES_END))
        g_ptr_array_add(choices, g_strdup(yysymbol_name(YYSYMBOL_YYEOF)));
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < choices->len; i++)
        g_string_append_printf(list, "%s%s", i == 0 ? "" : i + 1 < choices->len ? ", " : " or ", (char *)choices->pdata[i]);
    return g_string_free(list, FALSE);
}

static const char *hint(const RuleBuilder *builder, const Expected *expected, int found, QuerySpan span)
{
    const char *rule = builder->set->text->str + builder->extent.start;
    const char *found_at = builder->set->text->str + span.start;
    const char *line_end = memrchr(rule, '\n', (size_t)(found_at - rule));
    if (line_end && expects(expected, RULES_END) && line_end + 1 + strspn(line_end + 1, " \t") == found_at)
        return " An indented line continues the rule above it.";
    if ((found == RULES_COLON || found == RULES_STRAY) && expects(expected, RULES_QUERY))
        return " A query goes in parentheses.";
    return "";
}

static int yyreport_syntax_error(const yypcontext_t *context, RuleBuilder *builder)
{
    const QuerySpan span = *yypcontext_location(context);
    const int found = yypcontext_token(context);
    Expected expected;
    expected.count = yypcontext_expected_tokens(context, expected.tokens, YYNTOKENS);
    g_autofree char *choices = list_choices(&expected);
    if (found == RULES_UNCLOSED_QUOTE)
        rule_set_fail(builder->set, span, "Expected a closing quote.");
    else if (found == RULES_UNCLOSED_QUERY)
        rule_set_fail(builder->set, span, "Expected a parenthesis that closes this one.");
    else
        rule_set_fail(builder->set, span, "Expected %s.%s", choices, hint(builder, &expected, found, span));
    return 0;
}
