#include "report/rules.h"

#include "analysis/rules/contract.h"
#include "base/error.h"

#include <errno.h>
#include <stdio.h>

/* More than this, and the file is probably not one of rules. */
enum { MISTAKES_SHOWN = 50, FILE_LIMIT = 1 << 20 };

QuerySpan mistake_within(const Mistake *mistake, RuleLine line)
{
    return (QuerySpan){mistake->span.start - line.start,
                       MIN(mistake->span.end - line.start, line.text.length)};
}

static void describe_mistake(GString *out, const char *file_name, const RuleSet *set,
                             const Mistake *mistake)
{
    const RuleLine line = rule_set_line(set, mistake->span.start);
    const QuerySpan span = mistake_within(mistake, line);
    g_autofree char *shown = g_strdelimit(g_strndup(line.text.bytes, line.text.length), "\t", ' ');
    text_append_printable(out, text_of(file_name));
    g_string_append_printf(out, ":%u:%ld: ", line.number,
                           g_utf8_strlen(shown, (gssize)span.start) + 1);
    text_append_printable(out, text_of(mistake->message));
    text_append_pointer(out, text_of(shown), span.start, span.end);
}

Monitor *rules_accept(const Run *run, const char *file_name, Text text, GError **error)
{
    g_autoptr(Monitor) monitor = monitor_new(run, text);
    const RuleSet *set = monitor_rule_set(monitor);
    const guint count = set->mistakes->len;
    if (count == 0)
        return g_steal_pointer(&monitor);
    g_autoptr(GString) message = g_string_new(NULL);
    for (guint i = 0; i < MIN(count, MISTAKES_SHOWN); i++)
        describe_mistake(g_string_append(message, i > 0 ? "\n" : ""), file_name, set,
                         &g_array_index(set->mistakes, Mistake, i));
    if (count > MISTAKES_SHOWN)
        g_string_append_printf(message, "\nThere are %s more mistakes. Is this a rules file?",
                               count_as_caption(count - MISTAKES_SHOWN).text);
    g_set_error_literal(error, RUNVIEW_ERROR, RUNVIEW_ERROR_POINTED, message->str);
    return NULL;
}

char *rules_read(const char *path, GError **error)
{
    /* A log that is given by mistake must not be read whole. */
    g_autofree char *bytes = g_malloc(FILE_LIMIT + 1);
    FILE *file = fopen(path, "rbe");
    const size_t length = file ? fread(bytes, 1, FILE_LIMIT + 1, file) : 0;
    const char *trouble = !file || ferror(file)         ? g_strerror(errno)
                          : length > FILE_LIMIT         ? "a rules file holds at most 1 MB"
                          : memchr(bytes, '\0', length) ? "a rules file is text in UTF-8"
                                                        : NULL;
    if (file)
        fclose(file);
    if (trouble) {
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FILE, "Cannot read %s: %s.", path, trouble);
        return NULL;
    }
    return g_strndup(bytes, length);
}

Monitor *rules_open(const Run *run, const char *path, GError **error)
{
    g_autofree char *text = rules_read(path, error);
    g_autoptr(Monitor) monitor = text ? rules_accept(run, path, text_of(text), error) : NULL;
    const RuleSet *set = monitor ? monitor_rule_set(monitor) : NULL;
    if (!set || set->rules->len > 0 || contracts_exist(set->contracts))
        return g_steal_pointer(&monitor);
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FORMAT, "%s holds no rules.", path);
    return NULL;
}

Record tally_record(const Tally *tally, GString *text)
{
    g_autofree char *description = tally_describe(tally);
    Record record = {0};
    record_add(&record, "name", value_text(text_of(tally->rule->name)));
    record_add(&record, "line", value_count(tally->rule->line));
    record_add(&record, "verdict", value_text(text_of(rule_verdict_name(tally_verdict(tally)))));
    for (Ruling ruling = 0; ruling < RULING_COUNT; ruling++)
        record_add(&record, ruling_name(ruling), value_count(tally->counts[ruling]));
    record_add(&record, "text", value_text(text_of_string(g_string_assign(text, description))));
    return record;
}

char *rules_summary(const Monitor *monitor)
{
    const GPtrArray *tallies = monitor_tallies(monitor);
    guint counts[RULE_FAILED + 1] = {0};
    for (guint i = 0; i < tallies->len; i++)
        counts[tally_verdict(tallies->pdata[i])]++;
    GString *text = g_string_new(count_as_caption(tallies->len).text);
    g_string_append(text, tallies->len == 1 ? " rule" : " rules");
    const char *separator = ":";
    for (RuleVerdict verdict = RULE_FAILED + 1; verdict-- > 0;) {
        if (counts[verdict] == 0)
            continue;
        g_string_append_printf(text, "%s %s %s", separator, count_as_caption(counts[verdict]).text,
                               rule_verdict_name(verdict));
        separator = ",";
    }
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}
