/* The three energy commands. */
#include "cli/cli.h"

#include "base/error.h"
#include "energy/callgrind.h"
#include "energy/energy_report.h"
#include "energy/log_profile.h"
#include "energy/measure.h"

typedef struct {
    char *history, *version, *test;
    GStrv parameters;
    int runs;
} Request;

static void request_clear(Request *request)
{
    g_free(request->history);
    g_free(request->version);
    g_free(request->test);
    g_strfreev(request->parameters);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static const char *folder_of(const Request *request)
{
    return request->history ? request->history : HISTORY_DEFAULT_FOLDER;
}

static GOptionEntry history_option(Request *request)
{
    return (GOptionEntry){"history",
                          0,
                          0,
                          G_OPTION_ARG_FILENAME,
                          &request->history,
                          "The history folder (" HISTORY_DEFAULT_FOLDER ")",
                          "DIR"};
}

/* `extra` is one more option, or a zeroed one. */
static Recording *begin_recording(Request *request, Arguments *arguments, const Command *command,
                                  GOptionEntry extra, int argc, char **argv, GError **error)
{
    const GOptionEntry options[] = {
        {"version", 0, 0, G_OPTION_ARG_FILENAME, &request->version, "The code's version", "V"},
        {"test", 0, 0, G_OPTION_ARG_FILENAME, &request->test, "The test's name", "NAME"},
        {"param", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request->parameters,
         "One of the test's parameters", "NAME=VALUE"},
        history_option(request),
        extra,
        {0},
    };
    return arguments_parse(arguments, command, options, argc, argv, error)
               ? recording_new(request->version, request->test, request->parameters, error)
               : NULL;
}

static ExitStatus keep(const Request *request, const Recording *recording, GError **error)
{
    if (!history_store(folder_of(request), recording, error))
        return EXIT_TROUBLE;
    double unread = 0;
    for (guint i = 0; i < recording->runs->len; i++)
        unread += ((const Profile *)recording->runs->pdata[i])->unread_lines;
    const char *gap =
        unread > 0 ? intern_printf(", without %.0f unread line%s", unread, unread == 1 ? "" : "s")
                   : "";
    g_autofree char *message = g_strdup_printf(
        "Recorded %u run%s of %s in version %s%s.", recording->runs->len,
        recording->runs->len == 1 ? "" : "s", recording->test, recording->version, gap);
    complain(message);
    return EXIT_FINE;
}

ExitStatus run_energy_record(const Command *command, int argc, char **argv, GError **error)
{
    g_auto(Arguments) arguments = {0};
    g_auto(Request) request = {.runs = G_MININT};
    const GOptionEntry runs = {"runs",
                               0,
                               0,
                               G_OPTION_ARG_INT,
                               &request.runs,
                               "How often to run it (2 if the counts repeat, or else 9)",
                               "N"};
    g_autoptr(Recording) recording =
        begin_recording(&request, &arguments, command, runs, argc, argv, error);
    if (recording && request.runs < 1 && request.runs != G_MININT)
        return usage_error(error, "--runs must be at least 1.");
    if (recording)
        status_line_begin("Measuring");
    CostModel model;
    if (!recording || !history_prepare(folder_of(&request), &model, error) ||
        !measure_command(recording, arguments.words, (guint)MAX(request.runs, 0), &model, error))
        return EXIT_TROUBLE;
    return keep(&request, recording, error);
}

static Profile *read_profile(const Arguments *arguments, char *path, GError **error)
{
    status_line_begin("Loading");
    if (!arguments->load.reader && callgrind_recognises(path))
        return callgrind_read(path, error);
    g_autoptr(Workspace) workspace =
        load_logs(arguments, (char *[]){path, NULL}, "Adding up", error);
    return workspace ? log_profile(workspace->run, path, error) : NULL;
}

ExitStatus run_energy_add(const Command *command, int argc, char **argv, GError **error)
{
    g_auto(Arguments) arguments = {0};
    g_auto(Request) request = {0};
    g_autoptr(Recording) recording =
        begin_recording(&request, &arguments, command, (GOptionEntry){0}, argc, argv, error);
    if (!recording)
        return EXIT_TROUBLE;
    for (char **path = arguments.words; *path; path++) {
        Profile *profile = read_profile(&arguments, *path, error);
        if (!profile)
            return EXIT_TROUBLE;
        g_ptr_array_add(recording->runs, profile);
    }
    CostModel model;
    return history_prepare(folder_of(&request), &model, error) ? keep(&request, recording, error)
                                                               : EXIT_TROUBLE;
}

ExitStatus run_energy_report(const Command *command, int argc, char **argv, GError **error)
{
    g_auto(Arguments) arguments = {0};
    g_auto(Request) request = {0};
    const GOptionEntry options[] = {
        history_option(&request),
        {"test", 0, 0, G_OPTION_ARG_FILENAME, &request.test, "Find suspects for this test only",
         "NAME"},
        {0},
    };
    if (!arguments_parse(&arguments, command, options, argc, argv, error))
        return EXIT_TROUBLE;
    const char *old = arguments.words[0];
    if (old && g_strv_length(arguments.words) != 2)
        return usage_error(error, "Give two versions, or none for the last two.");
    status_line_begin("Comparing");
    g_autoptr(History) history = history_read(folder_of(&request), error);
    g_autoptr(EnergyReport) report =
        history
            ? energy_report_new(history, old, old ? arguments.words[1] : NULL, request.test, error)
            : NULL;
    if (!report)
        return EXIT_TROUBLE;
    for (guint i = 0; i < history->warnings->len; i++)
        complain(history->warnings->pdata[i]);
    if (history->versions->len == 1)
        complain("The history has only one version, so it is compared with itself.");
    energy_report_write(report, stdout, arguments.format);
    return report->counts[ENERGY_MORE] > 0 ? EXIT_PROBLEMS : EXIT_FINE;
}
