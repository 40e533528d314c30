/* Tokens of the query language. After a field and its operator, anything up to a space or a closing
 * parenthesis is the value, so times and names may hold colons. */

%option reentrant bison-bridge bison-locations prefix="query_yy" extra-type="QuerySyntax *"
%option 8bit caseless never-interactive nodefault warn noyywrap nounput noinput

%top{
#include "query_parser.h"
}

%{
#define YYSTYPE QUERY_YYSTYPE
#define YYLTYPE QuerySpan

#define YY_USER_ACTION *yylloc = (QuerySpan){yylloc->end, yylloc->end + (size_t)yyleng};

#define VALUE_OF(form, skipped) do { \
        yylval->word = query_syntax_word(yyextra, form, (Text){yytext + (skipped), (size_t)yyleng - 2 * (skipped)}, *yylloc); \
        BEGIN(INITIAL); \
        return VALUE; \
    } while (0)

#define OPERATOR_OF(kind) do { yylval->relation = (kind); BEGIN(OPERAND); return OPERATOR; } while (0)

#define KEEP_ONLY(length) do { \
        const int kept = (int)(length); \
        yyless(kept); \
        yylloc->end = yylloc->start + (size_t)kept; \
    } while (0)

/* Not as trailing context: where both sides vary in length, flex overruns a buffer on long words. */
static int field_length(const char *field_and_operator, int length)
{
    while (strchr(":<>=! \t\r\n", field_and_operator[length - 1]))
        length--;
    return length;
}

/* After any other field, what looks like a unit is a word of its own. */
static bool takes_duration(const char *field)
{
    return g_ascii_strcasecmp(field, "queued") == 0 || g_ascii_strcasecmp(field, "took") == 0;
}
%}

%x RELATION OPERAND

SPACE    [ \t\r\n]
FIELD    [a-z_]+("["[^\]\n]*"]"|"."[a-z0-9_]+)*
QUOTED   \"([^"\\]|\\(.|\n))*
SLASHED  "/"([^/\\]|\\(.|\n))+"/"
AMOUNT   [-+]?[0-9.]+" "+(ns|us|µs|ms|s|m|min|h|d)

%%

<*>{SPACE}+                         { }
"("                                 { return OPEN; }
<*>")"                              { return CLOSE; }
or|"||"                             { return OR; }
and|"&&"                            { return AND; }
not|"!"                             { return NOT; }
{FIELD}(":"|{SPACE}*([<>=]|"!="))   { KEEP_ONLY(field_length(yytext, yyleng)); yylval->word = query_syntax_word(yyextra, WORD_PLAIN, (Text){yytext, (size_t)yyleng}, *yylloc); yyextra->expects_unit = takes_duration(yytext); BEGIN(RELATION); return FIELD; }

<INITIAL,RELATION>{
":"                                 { OPERATOR_OF(RELATION_MATCHES); }
"="|"=="                            { OPERATOR_OF(RELATION_EQUAL); }
"!="                                { OPERATOR_OF(RELATION_UNEQUAL); }
"<"                                 { OPERATOR_OF(RELATION_LESS); }
"<="                                { OPERATOR_OF(RELATION_AT_MOST); }
">"                                 { OPERATOR_OF(RELATION_MORE); }
">="                                { OPERATOR_OF(RELATION_AT_LEAST); }
}

<INITIAL,OPERAND>{
{QUOTED}\"                          { VALUE_OF(WORD_QUOTED, 1); }
{QUOTED}\\?                         { return UNCLOSED_QUOTE; }
{SLASHED}                           { VALUE_OF(WORD_REGEX, 1); }
}

[^ \t\r\n()"<>=!:][^ \t\r\n()"<>=!:]* { VALUE_OF(WORD_PLAIN, 0); }
[0-9][0-9:.]*                       { VALUE_OF(WORD_PLAIN, 0); }
<OPERAND>{AMOUNT}/[ \t\r\n)]        { if (!yyextra->expects_unit) KEEP_ONLY(strcspn(yytext, " ")); VALUE_OF(WORD_PLAIN, 0); }
<OPERAND>[^ \t\r\n()"<>=][^ \t\r\n()]* { VALUE_OF(WORD_PLAIN, 0); }

<*>.                                { return STRAY; }
<<EOF>>                             { yylloc->start = yylloc->end = yyextra->length; return END; }

%%

bool query_syntax_parse(QuerySyntax *syntax, const char *text)
{
    /* A space at the end lets "200 ms" be told from the start of a longer word there too. */
    g_autofree char *padded = g_strconcat(text, " ", NULL);
    yyscan_t scanner = NULL;
    syntax->length = strlen(text);
    query_yylex_init_extra(syntax, &scanner);
    query_yy_scan_string(padded, scanner);
    const bool parsed = query_yyparse(scanner, syntax) == 0;
    query_yylex_destroy(scanner);
    return parsed;
}
