/* The check command, on finished logs and on growing ones. */
#include "cli/cli.h"

#include "analysis/findings/emptiness.h"
#include "analysis/rules/examiner.h"
#include "base/files.h"
#include "report/findings.h"
#include "report/rules.h"

typedef struct {
    char *format, *junit_path, *dismissed_path, *rules_path;
    GStrv keys_to_dismiss;
} Request;

static void request_clear(Request *request)
{
    g_free(request->format);
    g_free(request->junit_path);
    g_free(request->dismissed_path);
    g_free(request->rules_path);
    g_strfreev(request->keys_to_dismiss);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

typedef struct {
    const Run *run;
    Checker *checker;
    const Monitor *monitor; /* NULL without rules */
    bool as_junit;
    OutputFormat format;
    Writer *writer;     /* unless it is text or JUnit */
    GPtrArray *printed; /* of Finding, while following: what stands of the output, in brief */
} Report;

static void print_finding(const Report *report, const Finding *finding)
{
    if (report->writer) {
        g_autoptr(GStringChunk) strings = g_string_chunk_new(BUFSIZ);
        const Record record = finding_record(report->run, finding, G_MAXUINT, strings);
        writer_add(report->writer, &record);
    } else if (!report->as_junit) {
        g_autoptr(GString) text = g_string_new(NULL);
        finding_describe(text, report->run, finding);
        puts(text->str);
    }
}

static GHashTable *index_by_key(const GPtrArray *findings, const Run *run)
{
    GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; findings && i < findings->len; i++)
        g_hash_table_insert(index, finding_key(findings->pdata[i], run), findings->pdata[i]);
    return index;
}

static void remember(const Report *report, const Finding *finding)
{
    Finding *brief = findings_add(report->printed, finding->kind, finding->module, finding->name);
    brief->verdict = finding->verdict;
    brief->subject = g_strdup(finding->subject);
    brief->keyed_by_subject = finding->keyed_by_subject;
    brief->text = g_strconcat("The log no longer bears this out: ", finding->text, NULL);
}

static void print_withdrawals(const Report *report)
{
    g_autoptr(GHashTable) current = index_by_key(checker_findings(report->checker), report->run);
    for (guint i = 0; i < report->printed->len;) {
        Finding *brief = report->printed->pdata[i];
        g_autofree char *key = finding_key(brief, report->run);
        const Finding *finding = g_hash_table_lookup(current, key);
        if (finding && finding->verdict != VERDICT_UNDECIDED) {
            i++;
            continue;
        }
        brief->verdict = VERDICT_WITHDRAWN;
        print_finding(report, brief);
        g_ptr_array_remove_index(report->printed, i);
    }
}

/* A provisional finding is printed again when the log confirms it. What is undecided only counts
 * once nothing more will be read. */
static void print_new_findings(const Report *report, bool finished)
{
    if (report->printed)
        print_withdrawals(report);
    g_autoptr(GHashTable) printed = index_by_key(report->printed, report->run);
    const GPtrArray *findings = checker_findings(report->checker);
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        g_autofree char *key = finding_key(finding, report->run);
        Finding *known = g_hash_table_lookup(printed, key);
        if ((known && known->verdict <= finding->verdict) ||
            (finding->verdict == VERDICT_UNDECIDED && !finished))
            continue;
        print_finding(report, finding);
        if (known)
            known->verdict = finding->verdict;
        else if (report->printed)
            remember(report, finding);
    }
}

static bool check_again(void *data, bool finished, GError **error)
{
    const Report *report = data;
    if (finished || !checker_is_due(report->checker))
        return true;
    if (!checker_finish(report->checker, error))
        return false;
    print_new_findings(report, false);
    if (report->writer)
        writer_flush(report->writer);
    fflush(stdout);
    return true;
}

/* JSON holds the findings in an object; how many were dismissed is unknown while following. */
static void begin_output(Report *report)
{
    if (report->as_junit || report->format == FORMAT_TEXT)
        return;
    g_autoptr(GStringChunk) strings = g_string_chunk_new(BUFSIZ);
    const Record blank = finding_record(report->run, NULL, 0, strings);
    Record outer = {0};
    record_add(&outer, "dismissed",
               report->printed ? value_unknown()
                               : value_count(checker_dismissed(report->checker)->len));
    report->writer = writer_new(stdout, report->format, &blank,
                                report->format == FORMAT_JSON ? &outer : NULL, "findings");
}

static void end_output(const Report *report)
{
    print_new_findings(report, true);
    g_autofree char *tally = findings_tally(report->checker);
    if (report->monitor && monitor_tallies(report->monitor)->len > 0 && !report->as_junit &&
        !report->writer) {
        g_autofree char *verdicts = rules_summary(report->monitor);
        puts(verdicts);
    }
    if (report->as_junit)
        findings_write_junit(stdout, report->run, report->checker, report->monitor);
    else if (!report->writer)
        printf("%s%s\n", tally,
               report->run->mistakes > 0 ? " The log has mistakes, so parts of it were not checked."
                                         : "");
    else if (checker_dismissed(report->checker)->len > 0)
        complain(tally);
}

static bool write_junit_file(const Report *report, const char *path, GError **error)
{
    g_autoptr(Draft) draft = draft_new(path, error);
    if (draft)
        findings_write_junit(draft_file(draft), report->run, report->checker, report->monitor);
    return draft && draft_commit(draft, error);
}

/* The key is kept all the same, since it may be that of another run's finding. */
static bool dismiss(Checker *checker, const char *key, GError **error)
{
    if (!checker_dismiss(checker, key, true, error))
        return false;
    if (!checker_has(checker, key)) {
        g_autofree char *warning = g_strdup_printf(
            "No finding in this run has the key %s; it is stored all the same.", key);
        complain(warning);
    }
    return true;
}

static bool read_and_report(Report *report, Workspace *workspace, const Request *request, bool live,
                            GError **error)
{
    if (live)
        begin_output(report);
    if (!(live ? follow_logs(workspace, check_again, report, error)
               : finish_loading(workspace, "Checking", error)))
        return false;
    checker_refuse_emptiness(report->checker, report->run);
    if (!checker_conclude(report->checker, error))
        return false;
    for (char **key = request->keys_to_dismiss; key && *key; key++) {
        if (!dismiss(report->checker, *key, error))
            return false;
    }
    if (!live)
        begin_output(report);
    end_output(report);
    return !request->junit_path || write_junit_file(report, request->junit_path, error);
}

static bool choose_format(Report *report, const char *name, GError **error)
{
    report->as_junit = name && g_ascii_strcasecmp(name, "junit") == 0;
    if (!name || report->as_junit || output_format_parse(name, &report->format, NULL))
        return true;
    g_autofree char *message = g_strdup_printf(
        "There is no output format \"%s\"; use text, csv, json, jsonl or junit.", name);
    usage_error(error, message);
    return false;
}

static Checker *new_checker(const Workspace *workspace, const Request *request, GError **error)
{
    Dismissals *dismissals = NULL;
    if (request->dismissed_path && !(dismissals = dismissals_open(request->dismissed_path, error)))
        return NULL;
    return checker_new(workspace, dismissals);
}

static bool add_rules(Report *report, Checker *checker, const Run *run, const char *path,
                      GError **error)
{
    Monitor *monitor = path ? rules_open(run, path, error) : NULL;
    checker_set_rules(checker, monitor);
    report->monitor = monitor;
    return monitor || !path;
}

ExitStatus run_check(const Command *command, int argc, char **argv, GError **error)
{
    g_auto(Arguments) arguments = {0};
    g_auto(Request) request = {0};
    const GOptionEntry options[] = {
        {"rules", 0, 0, G_OPTION_ARG_FILENAME, &request.rules_path, "Also check these rules",
         "FILE"},
        {"format", 0, 0, G_OPTION_ARG_STRING, &request.format, "The form of the output (text)",
         "text|csv|json|jsonl|junit"},
        {"junit", 0, 0, G_OPTION_ARG_FILENAME, &request.junit_path, "Also write JUnit XML here",
         "FILE"},
        {"dismissed", 0, 0, G_OPTION_ARG_FILENAME, &request.dismissed_path,
         "Leave out the findings that this file lists", "FILE"},
        {"dismiss", 0, 0, G_OPTION_ARG_STRING_ARRAY, &request.keys_to_dismiss,
         "Add a finding to that file", "KEY"},
        {0},
    };
    Report report = {0};
    if (!arguments_parse(&arguments, command, options, argc, argv, error) ||
        !choose_format(&report, request.format, error))
        return EXIT_TROUBLE;
    if (request.junit_path)
        terminal_outlast_output();
    const bool live = arguments_are_live(&arguments);
    if (request.keys_to_dismiss && (live || !request.dismissed_path))
        return usage_error(error, "--dismiss needs --dismissed FILE and a finished log.");
    g_autoptr(Workspace) workspace = open_logs(&arguments, arguments.words, error);
    g_autoptr(Checker) checker = workspace ? new_checker(workspace, &request, error) : NULL;
    if (!checker || !add_rules(&report, checker, workspace->run, request.rules_path, error))
        return EXIT_TROUBLE;
    g_autoptr(GPtrArray) printed = live ? findings_new() : NULL;
    report.run = workspace->run;
    report.checker = checker;
    report.printed = printed;
    const bool reported = read_and_report(&report, workspace, &request, live, error);
    g_clear_pointer(&report.writer, writer_finish);
    if (!reported)
        return EXIT_TROUBLE;
    return findings_failing(checker_findings(checker)) > 0 ? EXIT_PROBLEMS : EXIT_FINE;
}
