/* Checks a query's fields and values, and turns its terms into tests. */
#include "query/test.h"

#include "query/token_query.h"

typedef struct {
    const char *name;
    TestKind kind;
    unsigned selector;
} FieldKind;

static const FieldKind fields[] = {
    {"name", TEST_ROUTE, PART_NAME},
    {"from", TEST_ROUTE, PART_FROM},
    {"to", TEST_ROUTE, PART_TO},
    {"module", TEST_ROUTE, PART_FROM | PART_TO},
    {"kind", TEST_ROUTE, PART_KIND},
    {"outcome", TEST_OUTCOME, 0},
    {"data", TEST_DATA, 0},
    {"queued", TEST_QUEUED, 0},
    {"took", TEST_TOOK, 0},
    {"time", TEST_TIME, STAGE_SENT},
    {"sent", TEST_TIME, STAGE_SENT},
    {"started", TEST_TIME, STAGE_STARTED},
    {"ended", TEST_TIME, STAGE_ENDED},
    {"file", TEST_ROUTE, PART_FILE},
    {"line", TEST_LINE, 0},
    {"id", TEST_ID, 0},
    {"inferred", TEST_INFERRED, 0},
};

const char *query_field_name(size_t index)
{
    return index < G_N_ELEMENTS(fields) ? fields[index].name : NULL;
}

static Test *test_new(TestKind kind)
{
    Test *test = g_new0(Test, 1);
    test->kind = kind;
    test->reads_payloads = kind == TEST_DATA || kind == TEST_DATA_FIELD;
    test->children = g_ptr_array_new_with_free_func(test_free);
    test->by_route =
        g_array_new(FALSE, TRUE, kind == TEST_ROUTE ? sizeof(bool) : sizeof(FieldPath));
    return test;
}

void test_free(void *data)
{
    Test *test = data;
    g_ptr_array_unref(test->children);
    g_array_unref(test->by_route);
    g_clear_pointer(&test->pattern, pattern_free);
    g_clear_pointer(&test->names, g_hash_table_unref);
    field_name_clear(&test->field);
    g_free(test);
}

static Test *adopt(Test *group, Test *child)
{
    g_ptr_array_add(group->children, child);
    group->reads_payloads |= child->reads_payloads;
    return group;
}

typedef struct {
    const Run *run;
    QuerySyntax *syntax;
} Compiler;

static void blame(const Compiler *compiler, QuerySpan span, GError *error)
{
    if (error) {
        query_syntax_fail(compiler->syntax, span, "%s", error->message);
        g_error_free(error);
    }
}

static Test *with_pattern(const Compiler *compiler, Test *test, QueryWord word, MatchMode mode)
{
    GError *error = NULL;
    test->pattern = pattern_new(word, mode, &error);
    blame(compiler, word.span, error);
    return test;
}

static Test *bare_word(const Compiler *compiler, QueryWord word)
{
    Test *names = with_pattern(compiler, test_new(TEST_ROUTE), word, MATCH_PART);
    names->selector = PART_NAME | PART_FROM | PART_TO;
    return adopt(adopt(test_new(TEST_ANY), names),
                 with_pattern(compiler, test_new(TEST_DATA), word, MATCH_PART));
}

static void choose_among(const Compiler *compiler, Test *test, QueryWord word)
{
    g_autoptr(GString) choices = g_string_new(NULL);
    g_autoptr(GString) scratch = g_string_new(NULL);
    const unsigned count = test->kind == TEST_OUTCOME ? OUTCOME_COUNT : INFERRED_FIELD_COUNT;
    for (unsigned i = 0; test->pattern && i < count; i++) {
        const char *name = test->kind == TEST_OUTCOME ? outcome_name(i) : inferred_field_name(i);
        test->selector |= (unsigned)pattern_matches(test->pattern, text_of(name), scratch) << i;
        g_string_append_printf(choices, "%s%s", i == 0 ? "" : ", ", name);
    }
    if (test->selector == 0)
        query_syntax_fail(compiler->syntax, word.span, "Expected one of: %s.", choices->str);
}

static bool orders(Relation relation)
{
    return relation >= RELATION_LESS;
}

static Test *text_test(const Compiler *compiler, Test *test, const QueryNode *node)
{
    if (orders(node->relation))
        query_syntax_fail(
            compiler->syntax, (QuerySpan){node->field.span.end, node->value.span.start},
            "Expected a colon here, since %s is text and has no order.", node->field.text);
    const bool partial = test->kind == TEST_DATA && node->relation == RELATION_MATCHES;
    with_pattern(compiler, test, node->value, partial ? MATCH_LITERAL : MATCH_WHOLE);
    if (test->kind == TEST_OUTCOME || test->kind == TEST_INFERRED)
        choose_among(compiler, test, node->value);
    return node->relation == RELATION_UNEQUAL ? adopt(test_new(TEST_NOT), test) : test;
}

static Test *number_test(const Compiler *compiler, Test *test, const QueryNode *node)
{
    GError *error = NULL;
    const char *text = node->value.text;
    if (test->kind == TEST_TIME)
        time_bound_parse(&test->time, text, &error);
    else if (test->kind == TEST_QUEUED || test->kind == TEST_TOOK)
        duration_parse(text, &test->integer, &error);
    else if (!g_ascii_string_to_signed(text, 10, 0, INT64_MAX, &test->integer, NULL))
        query_syntax_fail(compiler->syntax, node->value.span, "Expected a whole number.");
    blame(compiler, node->value.span, error);
    return test;
}

static Test *payload_field_test(const Compiler *compiler, const QueryNode *node)
{
    Test *test = test_new(TEST_DATA_FIELD);
    GError *error = NULL;
    test->relation = node->relation;
    if (field_name_parse(&test->field, node->field.text, &error))
        field_name_check(&test->field, compiler->run, &error);
    blame(compiler, node->field.span, error);
    if (node->value.form == WORD_PLAIN && payload_number(text_of(node->value.text), &test->number))
        return test;
    if (orders(node->relation))
        query_syntax_fail(compiler->syntax, node->value.span, "Expected a number.");
    return with_pattern(compiler, test, node->value, MATCH_WHOLE);
}

static Test *unknown_field(const Compiler *compiler, QueryWord field)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        g_string_append_printf(names, "%s%s", i == 0 ? "" : ", ", fields[i].name);
    query_syntax_fail(compiler->syntax, field.span,
                      "Expected a field (%s), not \"%s\". Quote text that holds a colon.",
                      names->str, field.text);
    return test_new(TEST_ALL);
}

static Test *term(const Compiler *compiler, const QueryNode *node)
{
    const char *name = node->field.text;
    if (!name)
        return bare_word(compiler, node->value);
    if (strpbrk(name, "[.") && g_ascii_strncasecmp(name, "data", 4) == 0)
        return payload_field_test(compiler, node);
    for (const FieldKind *field = fields; field < fields + G_N_ELEMENTS(fields); field++) {
        if (g_ascii_strcasecmp(field->name, name) != 0)
            continue;
        Test *test = test_new(field->kind);
        test->selector = field->selector;
        test->relation = node->relation;
        return field->kind >= TEST_ID && field->kind <= TEST_LINE
                   ? number_test(compiler, test, node)
                   : text_test(compiler, test, node);
    }
    return unknown_field(compiler, node->field);
}

static int cheaper_first(const void *a, const void *b)
{
    const Test *first = *(const Test *const *)a;
    const Test *second = *(const Test *const *)b;
    const int reading = first->reads_payloads - second->reads_payloads;
    return reading != 0 ? reading : (int)first->kind - (int)second->kind;
}

static Test *compile(const Compiler *compiler, const QueryNode *node)
{
    static const TestKind kinds[] = {
        [NODE_ALL] = TEST_ALL, [NODE_ANY] = TEST_ANY, [NODE_NOT] = TEST_NOT};
    if (node->kind == NODE_TERM)
        return term(compiler, node);
    Test *group = test_new(kinds[node->kind]);
    for (guint i = 0; i < node->children->len; i++)
        adopt(group, compile(compiler, node->children->pdata[i]));
    g_ptr_array_sort(group->children, cheaper_first);
    return group;
}

Query *query_new(const Run *run, const char *text, QuerySpan *where, GError **error)
{
    g_auto(QuerySyntax) syntax = query_syntax_new();
    Test *root = NULL;
    if (query_syntax_parse(&syntax, text))
        root = token_query_check(&syntax) ? test_new(TEST_ANY)
                                          : compile(&(Compiler){run, &syntax}, syntax.root);
    if (!syntax.error)
        return g_memdup2(&(Query){run, root}, sizeof(Query));
    g_clear_pointer(&root, test_free);
    if (where)
        *where = syntax.error_span;
    g_propagate_error(error, g_steal_pointer(&syntax.error));
    return NULL;
}

void query_add_names(Query *query, const char *const *names)
{
    Test *listed = test_new(TEST_ROUTE);
    listed->names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; *names; names++)
        g_hash_table_add(listed->names, g_strdup(*names));
    query->root = adopt(adopt(test_new(TEST_ANY), listed), query->root);
}

void query_free(Query *query)
{
    test_free(query->root);
    g_free(query);
}
