/* Tokens of a plan log. Every word keeps its text, since a keyword may also serve as a name. */

%option reentrant bison-bridge prefix="plan_yy" extra-type="PlanScan *"
%option 8bit caseless never-interactive nodefault warn noyywrap nounput noinput

%top{
#include "plan_parser.h"
#include "readers/nul_bytes.h"
}

%{
#define YYSTYPE PLAN_YYSTYPE

#define YY_USER_ACTION yylval->text = yyextra->last_text = (Text){yytext, (size_t)yyleng};

#define END_ARGUMENTS(token) do { \
        yylval->text = yyextra->last_text = (Text){yyextra->call, (size_t)(yytext + yyleng - yyextra->call)}; \
        BEGIN(INITIAL); \
        return token; \
    } while (0)
%}

%x ARGUMENTS

LETTER   [^ \t\r\n#"\[\](),\x1a]
QUOTED   \"([^"\\\n]|\\.)*
NUMBER   [-+]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?

%%

[ \t\r]+|"#".*                      { }
\n                                  { yyextra->newlines++; yyextra->last_text.length = 0; return NEWLINE; }
plan                                { return PLAN; }
at                                  { return AT; }
timeline                            { return TIMELINE; }
gap                                 { return GAP; }
token                               { return TOKEN; }
on                                  { return ON; }
start                               { return START; }
end                                 { return END; }
duration                            { return DURATION; }
constraint                          { return CONSTRAINT; }
to                                  { return TO; }
fail                                { return FAIL; }
tick                                { return TICK; }
"+"?inf(inity)?                     { return INFINITE; }
-inf(inity)?                        { return MINUS_INFINITE; }
"["                                 { return OPEN; }
","                                 { return COMMA; }
"]"                                 { return CLOSE; }
{NUMBER}                            { return NUMBER; }
({LETTER}+|{QUOTED}\")".start"      { return START_POINT; }
({LETTER}+|{QUOTED}\")".end"        { return END_POINT; }
{LETTER}+|{QUOTED}\"                { return WORD; }
{QUOTED}                            { return UNCLOSED; }
{LETTER}+[ \t]*"("                  { yyextra->call = yytext; yyextra->depth = 1; BEGIN(ARGUMENTS); }
.                                   { return STRAY; }

<ARGUMENTS>{
"("                                 { yyextra->depth++; }
")"                                 { if (--yyextra->depth == 0) END_ARGUMENTS(WORD); }
\n                                  { yyless(0); END_ARGUMENTS(UNCLOSED); }
{QUOTED}\"|[^()"\n]+|\"             { }
}

%%

void plan_scan(GString *lines, GByteArray *records)
{
    g_byte_array_set_size(records, 0);
    if (lines->len > 0 && lines->str[lines->len - 1] != '\n')
        g_string_append_c(lines, '\n');
    /* Flex scans in place if the text ends in two NULs. */
    g_string_append_c(lines, '\0');
    GPtrArray *nuls = nul_bytes_hide(lines->str, lines->len - 1);

    PlanScan scan = {.records = records};
    yyscan_t scanner = NULL;
    plan_yylex_init_extra(&scan, &scanner);
    plan_yy_scan_buffer(lines->str, lines->len + 1, scanner);
    plan_yyparse(scanner, &scan);
    plan_yylex_destroy(scanner);
    nul_bytes_restore(nuls);
    g_string_truncate(lines, lines->len - 1);
}
