/* The shape of a query. What its fields and values mean is checked afterwards. */

%define api.prefix {query_yy}
%define api.pure full
%define api.location.type {QuerySpan}
%define parse.error custom
%define parse.lac full
%locations
%param {void *scanner}
%parse-param {QuerySyntax *syntax}
%expect 0

%code requires {
#include "query/syntax.h"
}

%code {
#define YYMAXDEPTH 200
#define YYLLOC_DEFAULT(result, parts, count) \
    ((result) = (QuerySpan){YYRHSLOC(parts, (count) > 0).start, YYRHSLOC(parts, count).end})

int query_yylex(QUERY_YYSTYPE *value, QuerySpan *span, void *scanner);

/* Only reached when the parser's stack is full. */
static void query_yyerror(const QuerySpan *span, void *scanner, QuerySyntax *syntax, const char *message)
{
    (void)scanner;
    (void)message;
    query_syntax_fail(syntax, *span, "The query is nested too deeply.");
}
}

%initial-action { @$ = (QuerySpan){0, 0}; }

%union {
    QueryWord word;
    Relation relation;
    QueryNode *node;
}

%token END 0
%token <word> FIELD VALUE
%token <relation> OPERATOR
%token OPEN CLOSE OR AND NOT UNCLOSED_QUOTE STRAY
%type <node> alternatives terms term

%%

query
    : %empty                        { syntax->root = query_syntax_group(syntax, NODE_ALL, NULL, NULL); }
    | alternatives                  { syntax->root = $1; }
    ;

alternatives
    : terms
    | alternatives OR terms         { $$ = query_syntax_group(syntax, NODE_ANY, $1, $3); }
    ;

terms
    : term
    | terms term                    { $$ = query_syntax_group(syntax, NODE_ALL, $1, $2); }
    | terms AND term                { $$ = query_syntax_group(syntax, NODE_ALL, $1, $3); }
    ;

term
    : VALUE                         { $$ = query_syntax_term(syntax, (QueryWord){0}, RELATION_MATCHES, $1); }
    | FIELD OPERATOR VALUE          { $$ = query_syntax_term(syntax, $1, $2, $3); }
    | NOT term                      { $$ = query_syntax_group(syntax, NODE_NOT, NULL, $2); }
    | OPEN alternatives CLOSE       { $$ = $2; }
    ;

%%

static bool expects(const yypcontext_t *context, yysymbol_kind_t token)
{
    yysymbol_kind_t expected[YYNTOKENS];
    const int count = yypcontext_expected_tokens(context, expected, YYNTOKENS);
    for (int i = 0; i < count; i++) {
        if (expected[i] == token)
            return true;
    }
    return false;
}

static const char *explanation(const yypcontext_t *context)
{
    const yysymbol_kind_t found = yypcontext_token(context);
    if (found == YYSYMBOL_UNCLOSED_QUOTE)
        return "Expected a closing quote.";
    if (expects(context, YYSYMBOL_VALUE) && !expects(context, YYSYMBOL_FIELD))
        return "Expected a value.";
    if (found == YYSYMBOL_OPERATOR)
        return "Expected a field, such as name or took, before this. Quote it to search for it.";
    if (found == YYSYMBOL_YYEOF && expects(context, YYSYMBOL_CLOSE))
        return "Expected a closing parenthesis.";
    if (found == YYSYMBOL_CLOSE && expects(context, YYSYMBOL_YYEOF))
        return "Expected a term or the end; this parenthesis closes nothing.";
    return "Expected a word, or a field and a value such as name:imu_*.";
}

static int yyreport_syntax_error(const yypcontext_t *context, void *scanner, QuerySyntax *syntax)
{
    (void)scanner;
    query_syntax_fail(syntax, *yypcontext_location(context), "%s", explanation(context));
    return 0;
}
