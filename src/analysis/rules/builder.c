#include "analysis/rules/builder.h"

#include "readers/time_range.h"

#include <math.h>

static Text text_at(const RuleBuilder *builder, QuerySpan span)
{
    return (Text){builder->set->text->str + span.start, span.end - span.start};
}

static const char *keep(const RuleBuilder *builder, Text text)
{
    return g_string_chunk_insert_len(builder->set->words, text.bytes, (gssize)text.length);
}

const char *rule_builder_text(const RuleBuilder *builder, QuerySpan span)
{
    const Text text = text_at(builder, span);
    g_autoptr(GString) line = g_string_new(NULL);
    bool quoted = false;
    bool in_comment = false;
    for (size_t i = 0; i < text.length; i++) {
        const char byte = text.bytes[i];
        const bool after_space = line->len == 0 || line->str[line->len - 1] == ' ';
        in_comment = byte != '\n' && (in_comment || (byte == '#' && after_space && !quoted));
        if (in_comment)
            continue;
        quoted ^= byte == '"' && (i == 0 || text.bytes[i - 1] != '\\');
        if (quoted || !g_ascii_isspace(byte))
            g_string_append_c(line, byte);
        else if (!after_space)
            g_string_append_c(line, ' ');
    }
    return keep(builder, text_of_string(line));
}

Selector *rule_builder_selector(const RuleBuilder *builder)
{
    Selector *selector = g_new(Selector, 1);
    *selector = (Selector){.query = g_string_new(NULL),
                           .conditions = g_array_new(FALSE, FALSE, sizeof(Phrase))};
    g_ptr_array_add(builder->set->selectors, selector);
    return selector;
}

Selector *rule_builder_term(const RuleBuilder *builder, Selector *selector, const char *field,
                            QuerySpan value)
{
    if (g_str_equal(field, "name"))
        selector->name = rule_builder_word(builder, value);
    g_string_append_printf(selector->query, "%s:%s ", field,
                           keep(builder, text_at(builder, value)));
    return selector;
}

Selector *rule_builder_condition(const RuleBuilder *builder, Selector *selector, QuerySpan query)
{
    const QuerySpan inside = {query.start + 1, query.end - 1};
    const Phrase condition = {keep(builder, text_at(builder, inside)), inside};
    g_array_append_val(selector->conditions, condition);
    /* The empty query matches everything, but a query cannot hold empty parentheses. */
    if (condition.text[strspn(condition.text, " \t\r\n")])
        g_string_append_printf(selector->query, "(%s) ", condition.text);
    return selector;
}

Selector *rule_builder_caption(const RuleBuilder *builder, Selector *selector, QuerySpan span)
{
    selector->span = span;
    selector->caption = rule_builder_text(builder, span);
    return selector;
}

bool rule_builder_add(const RuleBuilder *builder, Selector *selector)
{
    g_ptr_array_add(builder->rule->selectors, selector);
    return builder->rule->selectors->len <= SELECTOR_LIMIT ||
           rule_set_fail(builder->set, selector->span, "Expected at most %d messages in a rule.",
                         SELECTOR_LIMIT);
}

const char *rule_builder_word(const RuleBuilder *builder, QuerySpan span)
{
    const Text text = text_at(builder, span);
    const size_t quotes = *text.bytes == '"';
    g_autoptr(GString) word = g_string_new(NULL);
    for (size_t i = quotes; i < text.length - quotes; i++) {
        i += quotes && text.bytes[i] == '\\';
        g_string_append_c(word, text.bytes[i]);
    }
    return keep(builder, text_of_string(word));
}

bool rule_builder_title(const RuleBuilder *builder, QuerySpan span)
{
    const char *title = rule_builder_word(builder, span);
    builder->rule->name = *title ? title : NULL;
    for (guint i = 0; i < builder->set->rules->len; i++) {
        const Rule *other = builder->set->rules->pdata[i];
        if (g_str_equal(other->name, title))
            return rule_set_fail(builder->set, span,
                                 "Expected a new title; the rule on line %u has this one.",
                                 other->line);
    }
    return true;
}

void rule_builder_fields(RuleBuilder *builder, QuerySpan first, QuerySpan other)
{
    const Phrase fields[] = {{rule_builder_text(builder, first), first},
                             {rule_builder_text(builder, other), other}};
    g_array_append_val(builder->rule->first_fields, fields[0]);
    g_array_append_val(builder->rule->other_fields, fields[1]);
    builder->fields_span = (QuerySpan){first.start, other.end};
}

bool rule_builder_limit(RuleBuilder *builder, Nanos limit, QuerySpan span)
{
    if (builder->rule->limit != NANOS_FOREVER)
        return rule_set_fail(builder->set, span, "Expected only one \"within\" in a rule.");
    builder->rule->limit = limit;
    builder->limit_span = span;
    return true;
}

static const char *after_number(const char *amount)
{
    return amount + strspn(amount, "0123456789. ");
}

/* "seconds" as "s". Any other unit stays as it is. */
static const char *short_unit(const char *unit)
{
    static const char *const units[][2] = {
        {"nanosecond", "ns"}, {"microsecond", "us"}, {"millisecond", "ms"}, {"msec", "ms"},
        {"second", "s"},      {"sec", "s"},          {"minute", "min"},     {"hour", "h"}};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        const size_t length = strlen(units[i][0]);
        if (g_ascii_strncasecmp(unit, units[i][0], length) == 0 &&
            (!unit[length] || g_ascii_strcasecmp(unit + length, "s") == 0))
            return units[i][1];
    }
    return unit;
}

bool rule_builder_duration_like(const RuleBuilder *builder, QuerySpan span, QuerySpan model,
                                Nanos *duration)
{
    const char *amount = rule_builder_text(builder, span);
    const char *own_unit = after_number(amount);
    const char *unit = *own_unit ? own_unit : after_number(rule_builder_text(builder, model));
    g_autofree char *text =
        g_strdup_printf("%.*s%s", (int)(own_unit - amount), amount, short_unit(unit));
    g_autoptr(GError) error = NULL;
    return duration_parse(text, duration, &error) ||
           rule_set_fail(builder->set, span, "%s", error->message);
}

bool rule_builder_duration(const RuleBuilder *builder, QuerySpan span, Nanos *duration)
{
    return rule_builder_duration_like(builder, span, span, duration);
}

bool rule_builder_rate(const RuleBuilder *builder, QuerySpan span, Nanos *period)
{
    const char *text = rule_builder_text(builder, span);
    const double hertz =
        g_ascii_strtod(text, NULL) * (g_ascii_tolower(*after_number(text)) == 'k' ? 1000 : 1);
    if (hertz < 1e-6 || hertz > 1e9)
        return rule_set_fail(builder->set, span,
                             "Expected a rate from 0.000001 Hz to 1000000 kHz.");
    *period = llround((double)NANOS_SECOND / hertz);
    return true;
}

bool rule_builder_count(const RuleBuilder *builder, QuerySpan span, uint32_t *count)
{
    guint64 number = 0;
    if (!g_ascii_string_to_unsigned(rule_builder_text(builder, span), 10, 0, INT32_MAX, &number,
                                    NULL))
        return rule_set_fail(builder->set, span, "Expected a whole number up to %d.", INT32_MAX);
    *count = (uint32_t)number;
    return true;
}

bool rule_builder_period(const RuleBuilder *builder, Nanos period, QuerySpan percent,
                         QuerySpan span)
{
    const double number = g_ascii_strtod(rule_builder_text(builder, percent), NULL);
    if (number > 100)
        return rule_set_fail(builder->set, percent, "Expected at most 100%%.");
    return rule_builder_window(builder, (CountRange){1, 1}, period,
                               llround((double)period * number / 100), span);
}

bool rule_builder_window(const RuleBuilder *builder, CountRange count, Nanos window,
                         Nanos tolerance, QuerySpan span)
{
    if (window == 0)
        return rule_set_fail(builder->set, span, "Expected a duration above 0.");
    if (tolerance > window)
        return rule_set_fail(builder->set, span, "Expected a tolerance no longer than the period.");
    builder->rule->claim = CLAIM_PER_WINDOW;
    builder->rule->count = count;
    builder->rule->least_window = window + tolerance;
    builder->rule->most_window = window - tolerance;
    return true;
}

bool rule_builder_finish(const RuleBuilder *builder, QuerySpan span)
{
    Rule *rule = builder->rule;
    if (!rule->name)
        rule->name = rule_builder_text(builder, span);
    if (rule->claim == CLAIM_CYCLE && rule->limit != NANOS_FOREVER)
        return rule_set_fail(builder->set, builder->limit_span,
                             "Expected no time limit on an order; give it a rule of its own.");
    if ((rule->claim == CLAIM_LEADS_TO || rule->claim == CLAIM_CAUSED) &&
        rule->first_fields->len > 0)
        return rule_set_fail(builder->set, builder->fields_span,
                             "Expected no fields here, since the causal chain pairs the messages. "
                             "To pair them by a field, write \"is followed by\".");
    return true;
}
