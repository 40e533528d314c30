/* Lines of a plan log. Each becomes a PlanStatement; whether its names exist is decided later. */

%define api.prefix {plan_yy}
%define api.pure full
%define api.value.type {PlanValue}
%define parse.error custom
%define parse.lac full
%param {void *scanner}
%parse-param {PlanScan *scan}
%expect 0

%code requires {
#include "readers/plan/plan_statement.h"

typedef union {
    Text text;
    Nanos time;
    Range range;
} PlanValue;

typedef struct {
    GByteArray *records;
    PlanStatement statement; /* the one being parsed */
    uint32_t newlines;
    Text last_text;
    const char *call; /* the start of a value whose arguments are being scanned */
    size_t depth;
} PlanScan;
}

%code {
int plan_yylex(PlanValue *value, void *scanner);

/* Lines do not nest, so the parser's stack cannot fill. */
static void plan_yyerror(void *scanner, PlanScan *scan, const char *message)
{
    (void)scanner;
    (void)scan;
    (void)message;
}

static void note_mistake(PlanScan *scan, const char *mistake, Text found)
{
    if (!scan->statement.mistake) {
        scan->statement.mistake = mistake;
        scan->statement.found = found;
    }
}

static void set_words(PlanScan *scan, StatementType type, Text first, Text second, Text third)
{
    scan->statement.type = type;
    scan->statement.words[0] = first;
    scan->statement.words[1] = second;
    scan->statement.words[2] = third;
}

static void set_range(PlanScan *scan, unsigned index, Range range)
{
    if (scan->statement.stated[index])
        note_mistake(scan, "A token's start, end and duration can each be given once", (Text){0});
    if (scan->statement.mistake)
        return;
    scan->statement.ranges[index] = range;
    scan->statement.stated[index] = true;
}

/* A time that is too large makes the whole statement void. */
static Nanos time_of(PlanScan *scan, Text number)
{
    Nanos time = 0;
    if (nanos_parse_seconds(number, &time))
        return time;
    note_mistake(scan, "Expected a time within 4,000,000,000 s of the origin", number);
    return NANOS_UNKNOWN;
}

static Text without_edge(PlanScan *scan, Text point, Edge edge)
{
    scan->statement.edges[0] = scan->statement.edges[1];
    scan->statement.edges[1] = edge;
    return (Text){point.bytes, point.length - strlen(edge == EDGE_START ? ".start" : ".end")};
}

static void emit(PlanScan *scan)
{
    scan->statement.index = scan->newlines - 1;
    if (scan->statement.type != STATEMENT_NONE || scan->statement.mistake)
        g_byte_array_append(scan->records, (const guint8 *)&scan->statement, sizeof scan->statement);
    scan->statement = (PlanStatement){0};
}

#define NO_TEXT ((Text){0})
#define SET_EVENT(kind, id, reason) (scan->statement.verb = (kind), set_words(scan, STATEMENT_EVENT, id, reason, NO_TEXT))
}

%token <text> PLAN AT TIMELINE GAP TOKEN ON START END DURATION CONSTRAINT TO FAIL TICK
%token <text> INFINITE MINUS_INFINITE NUMBER WORD START_POINT END_POINT
%token NEWLINE OPEN COMMA CLOSE UNCLOSED STRAY
%type <text> name word point
%type <time> bound
%type <range> range

%%

log
    : %empty
    | log NEWLINE
    | log statement NEWLINE         { emit(scan); }
    | log error NEWLINE             { emit(scan); yyerrok; }
    ;

statement
    : plan
    | plan AT name                  { scan->statement.words[1] = $3; }
    | timeline
    | timeline GAP range            { set_range(scan, 0, $3); }
    | token
    | CONSTRAINT point TO point range { set_words(scan, STATEMENT_DISTANCE, $2, $4, NO_TEXT); set_range(scan, 0, $5); }
    | relation ranges               { scan->statement.type = STATEMENT_RELATION; }
    | time event
    ;

plan
    : PLAN name                     { set_words(scan, STATEMENT_PLAN, $2, NO_TEXT, NO_TEXT); }
    ;

timeline
    : TIMELINE name                 { set_words(scan, STATEMENT_TIMELINE, $2, NO_TEXT, NO_TEXT); }
    ;

token
    : TOKEN name ON name name       { set_words(scan, STATEMENT_TOKEN, $2, $4, $5); }
    | token START range             { set_range(scan, CONSTRAINT_START, $3); }
    | token END range               { set_range(scan, CONSTRAINT_END, $3); }
    | token DURATION range          { set_range(scan, CONSTRAINT_DURATION, $3); }
    ;

relation
    : CONSTRAINT word WORD word     {
        set_words(scan, STATEMENT_NONE, $2, $4, NO_TEXT);
        if (!(scan->statement.relation = plan_relation_named($3)))
            note_mistake(scan, "Expected before, after, meets, met_by, starts_with, ends_with, contains or contained_by", $3);
    }
    ;

ranges
    : %empty
    | range                         { set_range(scan, 0, $1); }
    | range range                   { set_range(scan, 0, $1); set_range(scan, 1, $2); }
    ;

time
    : NUMBER                        { scan->statement.time = time_of(scan, $1); }
    ;

event
    : START name                    { SET_EVENT(VERB_START, $2, NO_TEXT); }
    | END name                      { SET_EVENT(VERB_END, $2, NO_TEXT); }
    | FAIL name                     { SET_EVENT(VERB_FAIL, $2, NO_TEXT); }
    | FAIL name name                { SET_EVENT(VERB_FAIL, $2, $3); }
    | TICK                          { SET_EVENT(VERB_TICK, NO_TEXT, NO_TEXT); }
    ;

range
    : OPEN bound COMMA bound CLOSE  { $$ = (Range){$2, $4}; }
    ;

bound
    : NUMBER                        { if (($$ = time_of(scan, $1)) == NANOS_UNKNOWN) YYERROR; }
    | INFINITE                      { $$ = NANOS_FOREVER; }
    | MINUS_INFINITE                { $$ = NANOS_UNKNOWN; }
    ;

point
    : START_POINT                   { $$ = without_edge(scan, $1, EDGE_START); }
    | END_POINT                     { $$ = without_edge(scan, $1, EDGE_END); }
    ;

name
    : word | START_POINT | END_POINT
    ;

word
    : WORD | NUMBER | INFINITE | MINUS_INFINITE | PLAN | AT | TIMELINE | GAP | TOKEN | ON | START | END
    | DURATION | CONSTRAINT | TO | FAIL | TICK
    ;

%%

/* The first of these whose token could have come says what was expected. */
static const struct {
    yysymbol_kind_t token;
    const char *mistake;
} expectations[] = {
    {YYSYMBOL_YYEOF, "Expected plan, timeline, token, constraint, or the time of an event"},
    {YYSYMBOL_END_POINT, "Expected a name"},
    {YYSYMBOL_WORD, "Expected a token's id, or a relation such as before"},
    {YYSYMBOL_NUMBER, "Expected a number of seconds, inf or -inf"},
    {YYSYMBOL_COMMA, "Expected a comma between the range's two numbers"},
    {YYSYMBOL_CLOSE, "Expected ] after the range's two numbers"},
    {YYSYMBOL_OPEN, "Expected a range such as [10, 20]"},
    {YYSYMBOL_TICK, "Expected start, end, fail or tick after the time"},
    {YYSYMBOL_DURATION, "Expected start, end or duration; a value with spaces needs quotes"},
    {YYSYMBOL_ON, "Expected \"on\" and the token's timeline"},
    {YYSYMBOL_TO, "Expected \"to\" and a second point"},
    {YYSYMBOL_GAP, "Expected gap or the end of the line; a name with spaces needs quotes"},
    {YYSYMBOL_AT, "Expected \"at\" or the end of the line; a name with spaces needs quotes"},
};

static const char *explanation(const yypcontext_t *context)
{
    yysymbol_kind_t expected[YYNTOKENS];
    bool possible[YYNTOKENS] = {false};
    for (int count = yypcontext_expected_tokens(context, expected, YYNTOKENS); count-- > 0;)
        possible[expected[count]] = true;
    if (yypcontext_token(context) == YYSYMBOL_UNCLOSED)
        return "Expected a closing quote or parenthesis";
    if (possible[YYSYMBOL_END_POINT] && !possible[YYSYMBOL_WORD])
        return "Expected a point such as B.start or B.end";
    for (size_t i = 0; i < G_N_ELEMENTS(expectations); i++) {
        if (possible[expectations[i].token])
            return expectations[i].mistake;
    }
    return "Expected the end of the line";
}

static int yyreport_syntax_error(const yypcontext_t *context, void *scanner, PlanScan *scan)
{
    (void)scanner;
    note_mistake(scan, explanation(context), scan->last_text);
    return 0;
}
