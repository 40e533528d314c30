/* Cuts a text into rules by its layout alone, so that a mistake in one cannot spill into the next.
 */
#include "analysis/rules/builder.h"

#include "query/pattern.h"

enum { TAB_WIDTH = 8 };

static void rule_free(void *data)
{
    Rule *rule = data;
    g_ptr_array_unref(rule->selectors);
    g_array_unref(rule->first_fields);
    g_array_unref(rule->other_fields);
    g_free(rule);
}

static void selector_free(void *data)
{
    Selector *selector = data;
    g_string_free(selector->query, TRUE);
    g_array_unref(selector->conditions);
    g_free(selector);
}

static void mistake_clear(void *mistake)
{
    g_free(((Mistake *)mistake)->message);
}

static RuleLine line_from(const RuleSet *set, size_t start, uint32_t number)
{
    const char *bytes = set->text->str + start;
    return (RuleLine){number, {bytes, strcspn(bytes, "\n")}, start};
}

static RuleLine next_line(const RuleSet *set, RuleLine line)
{
    return line_from(set, MIN(line.start + line.text.length + 1, set->text->len), line.number + 1);
}

RuleLine rule_set_line(const RuleSet *set, size_t offset)
{
    const char *text = set->text->str;
    const char *previous_end = memrchr(text, '\n', offset);
    return line_from(set, previous_end ? (size_t)(previous_end - text) + 1 : 0,
                     (uint32_t)text_count((Text){text, offset}, '\n') + 1);
}

static bool is_blank(RuleLine line)
{
    return strchr("#\n", line.text.bytes[strspn(line.text.bytes, " \t")]) != NULL;
}

static size_t indent_of(RuleLine line)
{
    size_t width = 0;
    for (const char *at = line.text.bytes; *at == ' ' || *at == '\t'; at++)
        width += *at == ' ' ? 1 : TAB_WIDTH - width % TAB_WIDTH;
    return width;
}

static bool is_title_alone(const RuleBuilder *builder)
{
    return g_str_has_suffix(g_strchomp((char *)rule_builder_text(builder, builder->extent)), ":");
}

/* Returns the line after the rule. */
static RuleLine parse_rule(RuleSet *set, RuleLine first)
{
    Rule *rule = g_new(Rule, 1);
    *rule = (Rule){.line = first.number,
                   .ignored = set->ignored,
                   .selectors = g_ptr_array_new(),
                   .first_fields = g_array_new(FALSE, FALSE, sizeof(Phrase)),
                   .other_fields = g_array_new(FALSE, FALSE, sizeof(Phrase)),
                   .limit = NANOS_FOREVER};
    RuleBuilder builder = {
        .set = set, .rule = rule, .extent = {first.start, first.start + first.text.length}};
    bool takes_any_indent = is_title_alone(&builder);
    RuleLine line = next_line(set, first);
    for (; line.start < set->text->len; line = next_line(set, line)) {
        if (is_blank(line)) {
            takes_any_indent = takes_any_indent && memchr(line.text.bytes, '#', line.text.length);
            continue;
        }
        if (indent_of(line) <= indent_of(first) && !takes_any_indent)
            break;
        takes_any_indent = false;
        builder.extent.end = line.start + line.text.length;
    }
    const bool is_sound = rule_builder_parse(&builder);
    set->contracts->has_mistakes |= builder.is_contract && !is_sound;
    bitset_clear(&builder.mentioned);
    if (is_sound && rule->selectors->len > 0)
        g_ptr_array_add(set->rules, rule);
    else
        rule_free(rule);
    return line;
}

/* Valid UTF-8 with one kind of line end, and plain spaces for those that came from a document. */
static GString *tidy(Text text)
{
    GString *tidied = g_string_new(NULL);
    text_append_valid(tidied, text_without_mark(text));
    g_string_replace(tidied, "\r\n", "\n", 0);
    g_string_replace(tidied, "\u00a0", " ", 0);
    g_strdelimit(tidied->str, "\r", '\n');
    return tidied;
}

RuleSet *rule_set_parse(Text text)
{
    RuleSet *set = g_new(RuleSet, 1);
    *set = (RuleSet){tidy(text),
                     g_ptr_array_new_with_free_func(rule_free),
                     g_array_new(FALSE, FALSE, sizeof(Mistake)),
                     g_ptr_array_new_with_free_func(selector_free),
                     g_string_chunk_new(1024),
                     {0, 0},
                     contracts_new()};
    g_array_set_clear_func(set->mistakes, mistake_clear);
    for (RuleLine line = line_from(set, 0, 1); line.start < set->text->len;)
        line = is_blank(line) ? next_line(set, line) : parse_rule(set, line);
    contracts_finish(set);
    return set;
}

void rule_set_free(RuleSet *set)
{
    g_string_free(set->text, TRUE);
    g_ptr_array_unref(set->rules);
    g_array_unref(set->mistakes);
    g_ptr_array_unref(set->selectors);
    g_string_chunk_free(set->words);
    contracts_free(set->contracts);
    g_free(set);
}

bool rule_set_fail(RuleSet *set, QuerySpan span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const Mistake mistake = {span, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    guint at = set->mistakes->len;
    while (at > 0 && g_array_index(set->mistakes, Mistake, at - 1).span.start > span.start)
        at--;
    g_array_insert_val(set->mistakes, at, mistake);
    return false;
}

char *rule_quote_name(Text name)
{
    g_autofree char *value = pattern_quote(name);
    const bool is_plain =
        g_regex_match_simple("^[a-z_]([\\w.-]*\\w)?$", value, G_REGEX_CASELESS, 0) &&
        !rule_builder_is_keyword(value);
    return is_plain || *value == '"' ? g_steal_pointer(&value)
                                     : g_strconcat("\"", value, "\"", NULL);
}
