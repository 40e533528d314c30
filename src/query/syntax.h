/* A query as it was written: a tree of terms, each with its place in the text. */
#pragma once

#include "base/text.h"

/* In bytes. */
typedef struct {
    size_t start, end;
} QuerySpan;

typedef enum { WORD_PLAIN, WORD_QUOTED, WORD_REGEX } WordForm;

typedef struct {
    const char *text; /* without its quotes or slashes, but with its backslashes */
    WordForm form;
    QuerySpan span;
} QueryWord;

typedef enum {
    RELATION_MATCHES,
    RELATION_EQUAL,
    RELATION_UNEQUAL,
    RELATION_LESS,
    RELATION_AT_MOST,
    RELATION_MORE,
    RELATION_AT_LEAST,
} Relation;

/* `order` is negative, zero or positive as the value is below, at or above the query's. */
static inline bool relation_holds(Relation relation, int order)
{
    static const bool table[][3] = {
        [RELATION_MATCHES] = {false, true, false}, [RELATION_EQUAL] = {false, true, false},
        [RELATION_UNEQUAL] = {true, false, true},  [RELATION_LESS] = {true, false, false},
        [RELATION_AT_MOST] = {true, true, false},  [RELATION_MORE] = {false, false, true},
        [RELATION_AT_LEAST] = {false, true, true},
    };
    return table[relation][order + 1];
}

typedef enum { NODE_ALL, NODE_ANY, NODE_NOT, NODE_TERM } NodeKind;

typedef struct {
    NodeKind kind;
    GPtrArray *children;
    QueryWord field; /* its text is NULL for a bare word */
    Relation relation;
    QueryWord value;
} QueryNode;

typedef struct {
    QueryNode *root;
    GPtrArray *nodes; /* owns them */
    GStringChunk *words;
    size_t length;
    bool expects_unit; /* whether the field that was last scanned takes a duration */
    GError *error;
    QuerySpan error_span;
} QuerySyntax;

QuerySyntax query_syntax_new(void);
void query_syntax_clear(QuerySyntax *syntax);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(QuerySyntax, query_syntax_clear)

bool query_syntax_parse(QuerySyntax *syntax, const char *text);

/* Keeps the first failure. Always returns false. */
bool query_syntax_fail(QuerySyntax *syntax, QuerySpan span, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* For the parser */

QueryWord query_syntax_word(QuerySyntax *syntax, WordForm form, Text text, QuerySpan span);
QueryNode *query_syntax_term(QuerySyntax *syntax, QueryWord field, Relation relation,
                             QueryWord value);
/* Adds to `first` if that is a group of the same kind. Either node may be NULL. */
QueryNode *query_syntax_group(QuerySyntax *syntax, NodeKind kind, QueryNode *first,
                              QueryNode *second);
