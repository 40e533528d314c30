/* The text of dbus-monitor. One start condition sorts its lines, and another rewrites a message's
 * arguments as a payload. */

%option reentrant prefix="dbus_yy" extra-type="Scan *"
%option 8bit full never-interactive nodefault warn noyywrap nounput noinput

%top{
#include "readers/dbus/dbus_line.h"
#include "readers/nul_bytes.h"

typedef struct {
    GByteArray *records;
    DbusLine line;
    const char *line_start;

    GString *payload, *closers;
    bool after_value;
} Scan;
}

%{
#define TOKEN ((Text){yytext, (size_t)yyleng})
#define BEGIN_HEADER(line_type) do { yyextra->line.type = (line_type); BEGIN(HEADER); } while (0)
#define END_LINE() do { end_line(yyextra, yytext + yyleng); BEGIN(INITIAL); } while (0)
#define WHOLE_LINE_OF(line_type) do { yyextra->line.type = (line_type); BEGIN(REST); } while (0)

static void end_line(Scan *scan, const char *end)
{
    scan->line.text = (Text){scan->line_start, (size_t)(end - scan->line_start)};
    g_byte_array_append(scan->records, (const guint8 *)&scan->line, sizeof scan->line);
    scan->line = (DbusLine){.time = NANOS_UNKNOWN};
    scan->line_start = end;
}

/* What follows the first `mark`. */
static Text after(Text text, char mark)
{
    return text_skip(text, (size_t)((const char *)memchr(text.bytes, mark, text.length) - text.bytes) + 1);
}

static uint32_t serial_of(Text field)
{
    return (uint32_t)g_ascii_strtoull(after(field, '=').bytes, NULL, 10);
}

static void put_value(Scan *scan, Text value)
{
    g_string_append(scan->payload, scan->after_value ? ", " : "");
    text_append(scan->payload, value);
    scan->after_value = true;
}

static void open_group(Scan *scan, const char brackets[2])
{
    put_value(scan, (Text){brackets, 1});
    g_string_append_c(scan->closers, brackets[1]);
    scan->after_value = false;
}

static void close_group(Scan *scan)
{
    g_string_append_c(scan->payload, scan->closers->str[scan->closers->len - 1]);
    g_string_truncate(scan->closers, scan->closers->len - 1);
    scan->after_value = true;
}
%}

%x HEADER REST ARGUMENTS STRING BYTES

EOL      [ \t]*\r?\n
WORD     [^ ;\r\n]+
SCALAR   byte|boolean|double|u?int(16|32|64)
TEXTUAL  string|signature|"object path"|"array of bytes"
ARGUMENT " "+({SCALAR}|{TEXTUAL}|variant|array|struct|"dict entry("|"file descriptor"|[\])}]{EOL})
FIELD    " "("time="|"sender=")

%%

"method call"/{FIELD}               { BEGIN_HEADER(DBUS_CALL); }
"method return"/{FIELD}             { BEGIN_HEADER(DBUS_RETURN); }
"error"/{FIELD}                     { BEGIN_HEADER(DBUS_ERROR); }
"signal"/{FIELD}                    { BEGIN_HEADER(DBUS_SIGNAL); }
" "+(variant" "+)*{TEXTUAL}" \""    { WHOLE_LINE_OF(DBUS_STRING); }
{ARGUMENT}                          { yyless(1); WHOLE_LINE_OF(DBUS_ARGUMENT); }
"   "                               { WHOLE_LINE_OF(DBUS_INDENTED); }
{EOL}                               { yyextra->line.type = DBUS_BLANK; END_LINE(); }
.                                   { WHOLE_LINE_OF(DBUS_OTHER); }

<REST>.*\n                          { END_LINE(); }
<REST>.                             { }

<HEADER>{
" time="[0-9]{1,10}"."[0-9]+        { if (!nanos_parse_seconds(after(TOKEN, '='), &yyextra->line.time)) WHOLE_LINE_OF(DBUS_DAMAGED); }
" sender=(null sender)"             |
" ->"                               |
" path="{WORD}";"                   |
" interface="{WORD}";"              { }
" sender="{WORD}                    { yyextra->line.sender = after(TOKEN, '='); }
" dest"(ination)?"=(null destination)" { yyextra->line.is_addressed = true; }
" dest"(ination)?"="{WORD}          { yyextra->line.is_addressed = true; yyextra->line.destination = after(TOKEN, '='); }
" serial="[0-9]{1,10}               { yyextra->line.serial = serial_of(TOKEN); }
" reply_serial="[0-9]{1,10}         { yyextra->line.reply_serial = serial_of(TOKEN); }
" "(member|error_name)"="{WORD}     { yyextra->line.name = after(TOKEN, '='); }
{EOL}                               { END_LINE(); }
.                                   { WHOLE_LINE_OF(DBUS_DAMAGED); }
}

<ARGUMENTS>{
{SCALAR}" "[^ \r\n]+                { put_value(yyextra, after(TOKEN, ' ')); }
{TEXTUAL}" \""                      { put_value(yyextra, text_of("\"")); BEGIN(STRING); }
"array ["                           { open_group(yyextra, "[]"); }
"array of bytes ["                  { open_group(yyextra, "[]"); BEGIN(BYTES); }
"struct {"|"dict entry("            { open_group(yyextra, "{}"); }
[\])}]                              { if (yyextra->closers->len > 1) close_group(yyextra); }
"file descriptor"                   { put_value(yyextra, text_of("fd")); }
[a-z]{1,16}": ".*                   { /* a detail of that descriptor */ }
.|\n                                { }
}

    /* Nothing in a string is escaped, so only what follows a quote shows that it is the last. */
<STRING>{
\"/(" + \\0")?{EOL}({ARGUMENT}|\0)  { g_string_append_c(yyextra->payload, '"'); BEGIN(ARGUMENTS); }
[^"\r\n\0]+|\"|\n                   { text_append(yyextra->payload, TOKEN); }
[\r\0]                              { }
}

<BYTES>{
[0-9a-f]{2}                         { put_value(yyextra, text_of(count_as_digits(g_ascii_strtoull(yytext, NULL, 16)).text)); }
"]"                                 { close_group(yyextra); BEGIN(ARGUMENTS); }
.|\n                                { }
}

%%

/* Flex scans in place if the text ends in two NULs. */
static void run_scanner(Scan *scan, GString *text, int condition)
{
    g_string_append_c(text, '\0');
    GPtrArray *nuls = condition == INITIAL ? nul_bytes_hide(text->str, text->len - 1) : NULL;
    yyscan_t scanner = NULL;
    dbus_yylex_init_extra(scan, &scanner);
    dbus_yy_scan_buffer(text->str, text->len + 1, scanner);
    struct yyguts_t *yyg = scanner;
    BEGIN(condition);
    scan->line_start = text->str;
    dbus_yylex(scanner);
    dbus_yylex_destroy(scanner);
    nul_bytes_restore(nuls);
    g_string_truncate(text, text->len - 1);
}

void dbus_scan(GString *lines, GByteArray *records)
{
    Scan scan = {.records = g_byte_array_set_size(records, 0), .line = {.time = NANOS_UNKNOWN}};
    const bool is_cut = lines->len > 0 && lines->str[lines->len - 1] != '\n';
    if (is_cut)
        g_string_append_c(lines, '\n');
    run_scanner(&scan, lines, INITIAL);
    if (is_cut)
        ((DbusLine *)(void *)(records->data + records->len) - 1)->text.length--;
}

void dbus_decode_arguments(GString *arguments)
{
    g_autoptr(GString) payload = g_string_new(NULL);
    g_autoptr(GString) closers = g_string_new(NULL);
    Scan scan = {.payload = payload, .closers = closers};
    /* A NUL of its own lets the last string see the end. */
    g_string_append_len(g_string_truncate(arguments, strlen(g_strchomp(arguments->str))), "\n", 2);
    open_group(&scan, "{}");
    run_scanner(&scan, arguments, ARGUMENTS);
    while (closers->len > 0)
        close_group(&scan);
    text_append(g_string_truncate(arguments, 0), text_of_string(payload));
}
