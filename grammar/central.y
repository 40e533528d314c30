/* Lines of a CMU IPC `central` log, or of the TCM task library's. Each becomes a CentralLine;
 * what it means for the run is decided later, in order. */

%define api.prefix {central_yy}
%define api.pure full
%define api.value.type {CentralValue}
%param {void *scanner}
%parse-param {CentralScan *scan}
%expect 0

%code requires {
#include "readers/central/central_line.h"

typedef union {
    Text text;
    int32_t id;
    Nanos time;
} CentralValue;

typedef struct {
    GByteArray *records;
    CentralLine line; /* the one being parsed */
    uint32_t newlines;
    const char *line_start, *line_end; /* of the last record that the scanner ended */
} CentralScan;
}

%code {
int central_yylex(CentralValue *value, void *scanner);

/* A line that cannot be read is counted, not explained. */
static void central_yyerror(void *scanner, CentralScan *scan, const char *message)
{
    (void)scanner;
    (void)scan;
    (void)message;
}

static inline Text joined(Text first, Text last)
{
    return (Text){first.bytes, (size_t)(last.bytes - first.bytes) + last.length};
}

static inline void emit(CentralScan *scan)
{
    g_byte_array_append(scan->records, (const guint8 *)&scan->line, sizeof scan->line);
    scan->line = CENTRAL_LINE_EMPTY;
    scan->line.index = scan->newlines;
}

static void emit_as(CentralScan *scan, CentralLineType type)
{
    const uint32_t index = scan->line.index;
    scan->line = CENTRAL_LINE_EMPTY;
    scan->line.type = type;
    scan->line.index = index;
    scan->line.name = (Text){scan->line_start, (size_t)(scan->line_end - scan->line_start)};
    emit(scan);
}
}

%token <text> CLASS WORD WORD_AND_COLON WHOLE_LINE
%token <id> ID ID_AND_COLON
%token <time> BARE_TIME
%token DONE FAILURE REPLY TRANSFERRING REMOVAL ABOUT
%token ARROW STATE COMPLETED FROM_RESOURCE TO
%token END TRANSITION RUN_ON RUN_ON_NOTICE STRAY
%type <text> words

%%

log
    : %empty
    | log line
    ;

line
    : message END                   { emit(scan); }
    | transfer END                  { emit(scan); }
    | transfer RUN_ON               { emit(scan); }
    | BARE_TIME                     { scan->line.type = CENTRAL_DROP; scan->line.time = $1; emit(scan); }
    | WHOLE_LINE                    { scan->line.name = $1; emit(scan); }
    | RUN_ON_NOTICE                 { emit_as(scan, CENTRAL_NOTICE); }
    | error TRANSITION              { emit_as(scan, CENTRAL_NOTICE); yyerrok; }
    | error unread_end              { emit_as(scan, CENTRAL_UNREAD); yyerrok; }
    ;

unread_end
    : END
    | RUN_ON
    ;

message
    : class subject from parent ARROW to STATE
    | class subject COMPLETED
    | DONE subject
    | FAILURE subject
    | FAILURE subject to
    | REPLY subject from ARROW to parent
    | REMOVAL name id
    | ABOUT name
    ;

transfer
    : TRANSFERRING name id FROM_RESOURCE from TO to
    ;

subject
    : WORD_AND_COLON                { scan->line.name = $1; }
    | words WORD_AND_COLON          { scan->line.name = joined($1, $2); }
    | words ID_AND_COLON            { scan->line.name = $1; scan->line.id = $2; }
    ;

class  : CLASS                      { scan->line.class_name = $1; } ;
name   : words                      { scan->line.name = $1; } ;
from   : words                      { scan->line.from = $1; } ;
to     : words                      { scan->line.to = $1; } ;
id     : %empty | ID                { scan->line.id = $1; } ;
parent : %empty | ID                { scan->line.parent = $1; } ;

words
    : WORD
    | words WORD                    { $$ = joined($1, $2); }
    ;
