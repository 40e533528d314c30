/* The `central` scanner that remembers must agree with the grammar. */
#include "readers/central/recall.h"
#include "targets.h"

static void check_same(const CentralLine *recalled, const CentralLine *parsed)
{
    g_assert_cmpint(recalled->type, ==, parsed->type);
    g_assert_cmpuint(recalled->index, ==, parsed->index);
    if (!central_line_is_traffic(parsed))
        return;
    g_assert_cmpint(recalled->id, ==, parsed->id);
    g_assert_cmpint(recalled->parent, ==, parsed->parent);
    g_assert_cmpint(recalled->time, ==, parsed->time);
    const Text pairs[][2] = {{recalled->class_name, parsed->class_name},
                             {recalled->name, parsed->name},
                             {recalled->from, parsed->from},
                             {recalled->to, parsed->to}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        g_assert_true(pairs[i][0].length + pairs[i][1].length == 0 ||
                      text_equal(pairs[i][0], pairs[i][1]));
}

static void check_recall(Text log)
{
    /* The second copy of each line meets what was learned from all of the first. */
    g_autoptr(GString) lines = g_string_new_len(log.bytes, (gssize)log.length);
    text_append(g_string_append_c(lines, '\n'), log);
    g_autoptr(GString) same_lines = g_string_new_len(lines->str, (gssize)lines->len);
    g_autoptr(GByteArray) parsed = g_byte_array_new();
    g_autoptr(GByteArray) recalled = g_byte_array_new();
    void *memory = recall_new();
    central_scan(lines, parsed);
    recall_scan(memory, same_lines, recalled);

    const CentralLine *expected = (const void *)parsed->data;
    const CentralLine *records = (const void *)recalled->data;
    size_t next = 0;
    for (size_t i = 0; i < recalled->len / sizeof(CentralLine); i++) {
        check_same(&records[i], &expected[next++]);
        for (uint32_t more = 0; more < records[i].further_lines; more++)
            g_assert_cmpint(expected[next++].type, ==, CENTRAL_PAYLOAD);
    }
    g_assert_cmpuint(next * sizeof(CentralLine), ==, parsed->len);
    recall_free(memory);
}

void fuzz_central(Text logs)
{
    check_recall(logs);
    fuzz_reader("central", logs);
}
