#include "query/syntax.h"

#include "base/error.h"

static void free_node(void *node)
{
    g_ptr_array_unref(((QueryNode *)node)->children);
    g_free(node);
}

QuerySyntax query_syntax_new(void)
{
    return (QuerySyntax){.nodes = g_ptr_array_new_with_free_func(free_node),
                         .words = g_string_chunk_new(256)};
}

void query_syntax_clear(QuerySyntax *syntax)
{
    g_ptr_array_unref(syntax->nodes);
    g_string_chunk_free(syntax->words);
    g_clear_error(&syntax->error);
}

bool query_syntax_fail(QuerySyntax *syntax, QuerySpan span, const char *format, ...)
{
    if (syntax->error)
        return false;
    va_list arguments;
    va_start(arguments, format);
    syntax->error = g_error_new_valist(RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE, format, arguments);
    va_end(arguments);
    syntax->error_span =
        (QuerySpan){MIN(span.start, syntax->length), MIN(span.end, syntax->length)};
    return false;
}

QueryWord query_syntax_word(QuerySyntax *syntax, WordForm form, Text text, QuerySpan span)
{
    return (QueryWord){g_string_chunk_insert_len(syntax->words, text.bytes, (gssize)text.length),
                       form, span};
}

static QueryNode *add_node(QuerySyntax *syntax, QueryNode contents)
{
    QueryNode *node = g_memdup2(&contents, sizeof contents);
    node->children = g_ptr_array_new();
    g_ptr_array_add(syntax->nodes, node);
    return node;
}

QueryNode *query_syntax_term(QuerySyntax *syntax, QueryWord field, Relation relation,
                             QueryWord value)
{
    return add_node(
        syntax,
        (QueryNode){.kind = NODE_TERM, .field = field, .relation = relation, .value = value});
}

QueryNode *query_syntax_group(QuerySyntax *syntax, NodeKind kind, QueryNode *first,
                              QueryNode *second)
{
    QueryNode *group =
        first && first->kind == kind ? first : add_node(syntax, (QueryNode){.kind = kind});
    if (first && first != group)
        g_ptr_array_add(group->children, first);
    if (second)
        g_ptr_array_add(group->children, second);
    return group;
}
