/* Findings in the XML that CI servers read. */
#include "report/findings.h"

/* Printable text holds no control characters, but XML forbids U+FFFE and U+FFFF as well. */
static void put_escaped(FILE *file, const char *printable)
{
    g_autoptr(GString) text = g_string_new(printable);
    g_string_replace(text, "\xef\xbf\xbe", "\xef\xbf\xbd", 0);
    g_string_replace(text, "\xef\xbf\xbf", "\xef\xbf\xbd", 0);
    g_autofree char *escaped = g_markup_escape_text(text->str, (gssize)text->len);
    fputs(escaped, file);
}

static void put_attribute(FILE *file, const char *name, const char *value)
{
    g_autoptr(GString) printable = g_string_new(NULL);
    text_append_printable(printable, text_of(value));
    fprintf(file, " %s=\"", name);
    put_escaped(file, printable->str);
    fputc('"', file);
}

/* A rule goes by its title, so that it is the same test whether it passes or fails. */
static char *name_of_case(const Run *run, const Finding *finding)
{
    if (finding->keyed_by_subject)
        return g_strdup(finding->subject);
    GString *name = g_string_new(finding->kind);
    text_append_printable(g_string_append_c(name, '/'), run_text(run, finding->module));
    text_append_printable(g_string_append_c(name, '/'), run_text(run, finding->name));
    if (finding->subject)
        g_string_append_printf(name, "/%s", finding->subject);
    return g_string_free(name, FALSE);
}

static GPtrArray *titles_of_passed(const Monitor *monitor)
{
    GPtrArray *titles = g_ptr_array_new();
    for (guint i = 0; monitor && i < monitor_tallies(monitor)->len; i++) {
        const Tally *tally = monitor_tallies(monitor)->pdata[i];
        if (tally_verdict(tally) == RULE_PASSED)
            g_ptr_array_add(titles, (char *)tally->rule->name);
    }
    return titles;
}

static void put_case(FILE *file, const Run *run, const Finding *finding, bool dismissed)
{
    g_autofree char *name = name_of_case(run, finding);
    g_autoptr(GString) description = g_string_new(NULL);
    finding_describe(description, run, finding);
    const bool fails = !dismissed && finding->verdict != VERDICT_UNDECIDED;
    g_autofree char *message = g_strconcat(dismissed ? "Dismissed: " : "", finding->text, NULL);
    fprintf(file, "    <testcase classname=\"runview.%s\"", finding->kind);
    put_attribute(file, "name", name);
    if (finding->lines->len > 0) {
        const FilePlace place =
            log_text_place(run->text, g_array_index(finding->lines, LineNumber, 0));
        put_attribute(file, "file", log_text_source_name(run->text, place.source));
        put_attribute(file, "line", count_as_digits(place.line).text);
    }
    fprintf(file, ">\n      <%s", fails ? "failure" : "skipped");
    if (fails)
        put_attribute(file, "type", finding->kind);
    put_attribute(file, "message", message);
    fputc('>', file);
    put_escaped(file, description->str);
    fprintf(file, "</%s>\n    </testcase>\n", fails ? "failure" : "skipped");
}

void findings_write_junit(FILE *file, const Run *run, const Checker *checker,
                          const Monitor *monitor)
{
    g_autoptr(GPtrArray) passed = titles_of_passed(monitor);
    const GPtrArray *shown = checker_findings(checker);
    const GPtrArray *dismissed = checker_dismissed(checker);
    const guint failures = findings_failing(shown);
    const guint skipped = shown->len - failures + dismissed->len;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite", file);
    put_attribute(file, "name",
                  run->sources->len > 0 ? log_text_source_name(run->text, 0) : "runview");
    fprintf(file, " tests=\"%u\" failures=\"%u\" errors=\"0\" skipped=\"%u\">\n",
            MAX(failures, 1) + skipped + passed->len, failures, skipped);
    /* Some servers take a report without tests for a failure. */
    if (failures == 0)
        fputs("    <testcase classname=\"runview\" name=\"no problems\"/>\n", file);
    for (guint i = 0; i < shown->len; i++)
        put_case(file, run, shown->pdata[i], false);
    for (guint i = 0; i < dismissed->len; i++)
        put_case(file, run, dismissed->pdata[i], true);
    for (guint i = 0; i < passed->len; i++) {
        fputs("    <testcase classname=\"runview.rule\"", file);
        put_attribute(file, "name", passed->pdata[i]);
        fputs("/>\n", file);
    }
    fputs("  </testsuite>\n</testsuites>\n", file);
}
