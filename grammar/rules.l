/* Tokens of one rule. Every word is a NAME here; the parser tells keywords by their place. A query
 * in parentheses is one token, which the query's own parser reads later. */

%option reentrant prefix="rules_yy" extra-type="RuleBuilder *"
%option 8bit caseless never-interactive nodefault warn noyywrap nounput noinput

%top{
#include "rules_parser.h"
}

%{
#define YY_USER_ACTION \
    yyextra->token = (QuerySpan){yyextra->token.end, yyextra->token.end + (size_t)yyleng};
%}

%x IN_QUERY
%s IN_CONTRACT

NUMBER   [0-9]+("."[0-9]+)?
QUOTED   \"([^"\\\n]|\\.)*
SLASHED  "/"([^/\\\n]|\\.)+"/"
CURLY    "“"|"”"|"„"|"‘"
/* Any character but punctuation and ±, whose bytes are C2 B1 */
LETTER   [^ \t\n(),.:"#%<>=+\xc2]|\xc2[^\xb1]
/* In a contract, a semicolon is punctuation too */
CONTRACT_LETTER [^ \t\n(),.:"#%<>=+;\xc2]|\xc2[^\xb1]

%%

    BEGIN(yyextra->is_contract ? IN_CONTRACT : INITIAL);

[ \t\n]+|"#".*                      { }
","                                 { return RULES_COMMA; }
":"                                 { return RULES_COLON; }
"."                                 { return RULES_STOP; }
"%"                                 { return RULES_PERCENT; }
"±"|"+-"|"+/-"                      { return RULES_PLUS_MINUS; }
{NUMBER}                            { return RULES_NUMBER; }
{NUMBER}" "*k?hz                    { return RULES_RATE; }
{NUMBER}([a-z]|µ)+                  { return RULES_AMOUNT; }
{QUOTED}\"                          { return RULES_QUOTED; }
<*>{CURLY}.*                        { rule_set_fail(yyextra->set, (QuerySpan){yyextra->token.start, yyextra->token.start + strlen("“")}, "Expected a straight quote (\") in place of this curly one."); return RULES_RULES_YYerror; }
<INITIAL>("."*({LETTER}))+          { return RULES_NAME; }
<IN_CONTRACT>("."*({CONTRACT_LETTER}))+ { return RULES_NAME; }
<IN_CONTRACT>";"                    { return RULES_SEMICOLON; }
"("                                 { yyextra->query_start = yyextra->token.start; yyextra->query_depth = 1; BEGIN(IN_QUERY); }

<IN_QUERY>{
"("                                 { yyextra->query_depth++; }
")"                                 {
                                        if (--yyextra->query_depth == 0) {
                                            yyextra->token.start = yyextra->query_start;
                                            return RULES_QUERY;
                                        }
                                    }
{QUOTED}\"|{SLASHED}/[ \t\n)]       { }
[^ \t\n()":=]+|[ \t\n:=]            { }
<<EOF>>                             { yyextra->token = (QuerySpan){yyextra->query_start, yyextra->query_start + 1}; return RULES_UNCLOSED_QUERY; }
}

<*>{QUOTED}\\?                      { return RULES_UNCLOSED_QUOTE; }
.                                   { return RULES_STRAY; }
<<EOF>>                             { return RULES_END; }

%%

bool rule_builder_parse(RuleBuilder *builder)
{
    const QuerySpan extent = builder->extent;
    yyscan_t scanner = NULL;
    rules_yylex_init_extra(builder, &scanner);
    rules_yy_scan_bytes(builder->set->text->str + extent.start, (int)(extent.end - extent.start), scanner);
    rules_yypstate *parser = rules_yypstate_new();
    QuerySpan span = builder->token = (QuerySpan){extent.start, extent.start};
    int status = YYPUSH_MORE;
    while (status == YYPUSH_MORE) {
        const int token = rules_yylex(scanner);
        span = token == RULES_END ? (QuerySpan){span.end, span.end} : builder->token;
        const int meant = rules_token_in_place(parser, builder, token);
        builder->is_contract |= meant >= RULES_COMPONENT && meant <= RULES_AUTOMATON;
        status = rules_yypush_parse(parser, meant, NULL, &span, builder);
    }
    rules_yypstate_delete(parser);
    rules_yylex_destroy(scanner);
    return status == 0;
}
