/* Tokens of a CMU IPC `central` log. The start of a line decides how the rest is read; after
 * that, names are runs of words, because they may hold spaces. */

%option reentrant bison-bridge prefix="central_yy" extra-type="CentralScan *"
%option 8bit full never-interactive nodefault warn noyywrap nounput noinput

%top{
#include "central_parser.h"
#include "readers/nul_bytes.h"
}

%{
#define YYSTYPE CENTRAL_YYSTYPE

/* Ends a record with a token, after which another begins on the same line. */
#define END_RECORD(token) do { \
        yyextra->line_start = yyextra->line_end; \
        yyextra->line_end = yytext + yyleng; \
        BEGIN(INITIAL); \
        return token; \
    } while (0)

#define END_LINE(token) do { yyextra->newlines++; END_RECORD(token); } while (0)

/* Takes the rest of the line without running the automaton over it: yyless also moves forward. */
#define WHOLE_LINE_OF(line_type) do { \
        const size_t matched = (size_t)yyleng; \
        yyless(0); \
        const char *newline = rawmemchr(yytext + MAX(matched - 1, 1), '\n'); \
        yyless((int)(newline - yytext) + 1); \
        yyextra->line.type = (line_type); \
        yylval->text = (Text){yytext, (size_t)yyleng}; \
        END_LINE(WHOLE_LINE); \
    } while (0)

#define BEGIN_LINE(line_type, condition, token) \
    do { yyextra->line.type = (line_type); BEGIN(condition); return token; } while (0)

/* A failure's reason is free text. */
#define BEGIN_AFTER_COLON() BEGIN(yyextra->line.type == CENTRAL_FAILURE ? PROSE : FIELDS)

static inline Text unpadded(const char *bytes, int length)
{
    Text text = {bytes, (size_t)length};
    while (text.length > 0 && (*text.bytes == ' ' || *text.bytes == '\t'))
        text = text_skip(text, 1);
    return text;
}

static inline int32_t id_in_braces(Text text)
{
    if (text.bytes[1] == '-')
        return CENTRAL_ID_NONE;
    int32_t id = 0;
    for (const char *digit = text.bytes + 1; *digit != '}'; digit++)
        id = id * 10 + (*digit - '0');
    return id;
}

static inline int two_digits(const char *digits)
{
    return (digits[0] - '0') * 10 + (digits[1] - '0');
}

static inline Nanos time_of_day(Text text)
{
    const bool short_hour = text.bytes[1] == ':';
    const int hour = short_hour ? text.bytes[0] - '0' : two_digits(text.bytes);
    const char *minute = text.bytes + (short_hour ? 2 : 3);
    const int seconds = (hour * 60 + two_digits(minute)) * 60 + two_digits(minute + 3);
    return seconds * NANOS_SECOND + two_digits(minute + 6) * CENTRAL_TICK;
}
%}

%x SUBJECT FIELDS PROSE OLD_QUEUE NEW_QUEUE

PAD      [ \t]*
GAP      [ \t]+
INDENT   " "{0,3}
EOL      [ \t\r]*\n
LETTER   [^ \t\r\n\x1a]
NUMBER   [0-9]{1,9}
ID       "{"-?{NUMBER}"}"
TIME     ([01]?[0-9]|2[0-3]):[0-5][0-9]:([0-5][0-9]|60)\.[0-9][0-9]
LOAD     [0-9]+": Msg: "

CLASS    Broadcast|Query|MultiQuery|Inform|Goal|Command|Exception|Constraint|(Point|Polling|Demon)?Monitor
NEXT     {CLASS}" "|"  "(Done|Success|Failure|Reply|" Transferring")" "|"PENDING LIMIT:"|" "+{LOAD}

SERVER_NOTICE  "WARNING:"|"ERROR:"|"Registration:"|"Expecting "|"Central Abort"|"Task Control "|"*"
CRASH_NOTICE   "Resend "|"Not resending "|"Cannot resend "|"But keeping dispatch"
LINK_NOTICE    "Received a new connection"|"hostName:"|("x_ipcClose: ")?"Closed Connection"
TASK_NOTICE    "Deleting "|"Cleaning up "|"Skipping "|"Will Terminate "|"Raising exception "

%%

\xef\xbb\xbf|\x1a                  { /* left where logs were joined, or where a writer died */ }
{EOL}                              { yyextra->line.type = CENTRAL_BLANK; yylval->text = (Text){yytext, 0}; END_LINE(WHOLE_LINE); }
{PAD}{LOAD}                        { WHOLE_LINE_OF(CENTRAL_NOTICE); }
"    MultiQuery: "                 { WHOLE_LINE_OF(CENTRAL_NOTICE); }
"    "|\t                          { WHOLE_LINE_OF(CENTRAL_PAYLOAD); }

{INDENT}(Done|Success)[ \t]        { BEGIN_LINE(CENTRAL_DONE, SUBJECT, DONE); }
{INDENT}Failure[ \t]               { BEGIN_LINE(CENTRAL_FAILURE, SUBJECT, FAILURE); }
{INDENT}Reply[ \t]                 { BEGIN_LINE(CENTRAL_REPLY, SUBJECT, REPLY); }
{INDENT}"Transferring "            { BEGIN_LINE(CENTRAL_TRANSFER, FIELDS, TRANSFERRING); }
"PENDING LIMIT: Deleted message "  { BEGIN_LINE(CENTRAL_DROP, FIELDS, REMOVAL); }
"PENDING LIMIT: Will free "        { BEGIN_LINE(CENTRAL_DROP, FIELDS, REMOVAL); }
"Clearing handler for message "    { BEGIN_LINE(CENTRAL_CLEAR, FIELDS, REMOVAL); }
"Terminated "                      { BEGIN_LINE(CENTRAL_TERMINATE, FIELDS, REMOVAL); }

    /* Without status lines, all that is left of a drop is its time, run into the next line. */
" "?" "{TIME}/[A-Z]                { yylval->time = time_of_day(unpadded(yytext, yyleng)); return BARE_TIME; }

{INDENT}"modName :"                { BEGIN_LINE(CENTRAL_CONNECT, PROSE, ABOUT); }
"x_ipcClose: Closing "             { BEGIN_LINE(CENTRAL_LEAVE, PROSE, ABOUT); }
{INDENT}"Closing "                 { BEGIN_LINE(CENTRAL_CRASH, PROSE, ABOUT); }
"close Module: Closing "           { BEGIN_LINE(CENTRAL_CLOSE, PROSE, ABOUT); }
"WARNING: Capacity of "            { BEGIN_LINE(CENTRAL_CAPACITY, PROSE, ABOUT); }
"Logging Task Control Server"      { BEGIN_LINE(CENTRAL_HEADER, PROSE, ABOUT); }

    /* The server ends this one without a newline. */
"WARNING: Changing pending "(resource|message)" limit of "{LETTER}+(" "{LETTER}+){0,3}" from "{NUMBER}" to "{NUMBER} { END_RECORD(RUN_ON_NOTICE); }

{INDENT}({SERVER_NOTICE}|{CRASH_NOTICE}|{LINK_NOTICE})|{TASK_NOTICE} { WHOLE_LINE_OF(CENTRAL_NOTICE); }

[A-Z][A-Za-z]*[ \t]                { yylval->text = (Text){yytext, (size_t)yyleng - 1}; BEGIN(SUBJECT); return CLASS; }
[^\n\x1a]                          { yyless(0); BEGIN(SUBJECT); return STRAY; }

<SUBJECT>{
{PAD}{ID}:                         { yylval->id = id_in_braces(unpadded(yytext, yyleng)); BEGIN_AFTER_COLON(); return ID_AND_COLON; }
{PAD}{LETTER}+:                    { yylval->text = unpadded(yytext, yyleng - 1); BEGIN_AFTER_COLON(); return WORD_AND_COLON; }
" "?"transitioning from "[A-Za-z]+" to "[A-Za-z]+{EOL} { END_LINE(TRANSITION); }
}

<FIELDS>{
{GAP}"-->"                         { return ARROW; }
{GAP}{ID}                          { yylval->id = id_in_braces(unpadded(yytext, yyleng)); return ID; }
{GAP}"(Sent)"                      { yyextra->line.type = CENTRAL_SENT; return STATE; }
{GAP}"(Pending)"                   { yyextra->line.type = CENTRAL_PENDING; return STATE; }
{GAP}"(Inactive)"                  { yyextra->line.type = CENTRAL_PENDING; return STATE; }
{GAP}"(Completed)"                 { yyextra->line.type = CENTRAL_DONE; return COMPLETED; }
" when all references"[^\n\x1a]*\n { END_LINE(END); }
" from Resource"                   { BEGIN(OLD_QUEUE); return FROM_RESOURCE; }
}

<FIELDS,PROSE>{GAP}{TIME}{EOL}     { yyextra->line.time = time_of_day(unpadded(yytext, yyleng)); END_LINE(END); }

<OLD_QUEUE>" to"                   { BEGIN(NEW_QUEUE); return TO; }

    /* The next line may follow with no newline, so this name is read a letter at a time. */
<NEW_QUEUE>{NEXT}                  { yyless(0); END_RECORD(RUN_ON); }
<NEW_QUEUE>{PAD}{LETTER}           |
<SUBJECT,FIELDS,PROSE,OLD_QUEUE>{PAD}{LETTER}+ { yylval->text = unpadded(yytext, yyleng); return WORD; }

<SUBJECT,FIELDS,PROSE,OLD_QUEUE,NEW_QUEUE>{
{EOL}                              { END_LINE(END); }
[ \t\r]+|\x1a                      { return STRAY; }
}

%%

size_t central_end_lines(GString *lines)
{
    if (lines->len > 0 && lines->str[lines->len - 1] != '\n')
        g_string_append_c(lines, '\n');
    g_string_append_c(lines, '\0');
    return g_string_truncate(lines, lines->len - 1)->len;
}

void central_parse(char *lines, size_t length, uint32_t first_index, GByteArray *records)
{
    GPtrArray *nuls = nul_bytes_hide(lines, length);
    /* Flex scans in place if the text ends in two NULs. */
    char after[2];
    memcpy(after, lines + length, sizeof after);
    memset(lines + length, 0, sizeof after);

    CentralScan scan = {.records = records, .line = CENTRAL_LINE_EMPTY, .newlines = first_index,
                        .line_start = lines, .line_end = lines};
    scan.line.index = first_index;
    yyscan_t scanner = NULL;
    central_yylex_init_extra(&scan, &scanner);
    central_yy_scan_buffer(lines, length + sizeof after, scanner);
    central_yyparse(scanner, &scan);
    central_yylex_destroy(scanner);
    nul_bytes_restore(nuls);
    memcpy(lines + length, after, sizeof after);
}

void central_scan(GString *lines, GByteArray *records)
{
    const size_t length = central_end_lines(lines);
    central_parse(lines->str, length, 0, g_byte_array_set_size(records, 0));
}
