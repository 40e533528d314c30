#include "cli/cli.h"

#include "base/error.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>

static const Command window = {NULL,
                               "[LOG...]",
                               "Opens the logs in the window.",
                               "--follow run.log",
                               0,
                               TAKES_LIVE | TAKES_FIELDS,
                               run_window};

static const Command commands[] = {
    {"summary", "LOG...", "Prints each module's counts, load and queueing.",
     "summary run.log.gz --format json", 1, TAKES_FORMAT, run_summary},
    {"search", "QUERY LOG...", "Prints the deliveries that match; '' matches all.",
     "search 'to:acs queued>20ms' run.log", 2, TAKES_FORMAT | TAKES_LIVE | TAKES_FIELDS,
     run_search},
    {"check", "LOG...", "Prints the problems in a run, worst first; fails if there are any.",
     "check run.log --junit report.xml", 1, TAKES_LIVE | TAKES_FIELDS, run_check},
    {"blame", "--rules FILE LOG...", "Prints which components caused a system contract to fail.",
     "blame --rules system.rules run.log", 1, TAKES_FORMAT | TAKES_FIELDS, run_blame},
    {"plan", "LOG...", "Prints a plan's tokens, bounds and violations, and explains them.",
     "plan --at 370 mission.plan", 1, TAKES_FORMAT | TAKES_LIVE, run_plan},
    {"learn", "LOG...", "Writes the regularities of good runs as rules, for check --rules.",
     "learn -o system.rules monday.log tuesday.log", 1, 0, run_learn},
    {"diff", "OLD NEW", "Prints what changed between two runs, causes before their effects.",
     "diff monday.log tuesday.log", 2, TAKES_FORMAT, run_diff},
    {"stats", "[QUERY] LOG...", "Prints counts, rates, loads and percentiles.",
     "stats 'name:imu_*' run.log --by link", 1, TAKES_FORMAT | TAKES_FIELDS, run_stats},
    {"trace", "--line N LOG...", "Prints a delivery with its causes, or its effects.",
     "trace --line 252 --forward run.log", 1, TAKES_FORMAT | TAKES_FIELDS, run_trace},
    {"tree", "[QUERY] LOG...", "Prints the shapes of the invocation trees, unusual ones first.",
     "tree run.log", 1, TAKES_FORMAT | TAKES_FIELDS, run_tree},
    {"plot", "MEASURE QUERY LOG...", "Prints or draws queued, took, period or a payload field.",
     "plot queued to:acs run.log -o waits.png", 3, TAKES_FORMAT | TAKES_FIELDS, run_plot},
    {"energy", "record|add|report ...", "Estimates what tests cost, and finds why that changed.",
     "energy report", 1, 0, run_energy},
    {"render", "-o FILE LOG...", "Draws the chart as PNG, SVG or PDF.",
     "render -o chart.svg --from 16:40:02 --to 16:40:03 run.log", 1, TAKES_FIELDS, run_render},
    {"extract", "-o FILE LOG...", "Saves a time range as a log of its own.",
     "extract -o bug.log --from 16:40:02 --to 16:40:03 run.log", 1, 0, run_extract},
    {"export", "-o FILE LOG...", "Writes the run as Chrome trace JSON with flows, for Perfetto.",
     "export -o run.json run.log", 1, 0, run_export},
    {"script", "FILE.tcl [ARG...]", "Runs a Tcl script with the runview package loaded.",
     "script report.tcl run.log", 1, 0, run_script},
};

char *describe_commands(void)
{
    GString *text = g_string_new("Commands, which need no display (each has its own --help):\n");
    for (const Command *command = commands; command < commands + G_N_ELEMENTS(commands); command++)
        g_string_append_printf(text, "  %-8s %-21s %s\n", command->name, command->arguments,
                               command->summary);
    return g_string_free(text, FALSE);
}

void complain(const char *message)
{
    g_autoptr(GString) line = g_string_new("runview: ");
    text_append_printable(line, text_of(message));
    fprintf(stderr, "%s\n", line->str);
}

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "");
    const Command *command = &window;
    for (size_t i = 0; argc > 1 && i < G_N_ELEMENTS(commands); i++) {
        if (g_str_equal(argv[1], commands[i].name))
            command = &commands[i];
    }
    const int skipped = command != &window;
    g_autoptr(GError) error = NULL;
    ExitStatus status = command->run(command, argc - skipped, argv + skipped, &error);
    if (!error && (fflush(stdout) != 0 || ferror(stdout)))
        g_set_error(&error, G_FILE_ERROR, G_FILE_ERROR_IO, "Cannot write the output: %s.",
                    g_strerror(errno));
    if (error) {
        if (g_error_matches(error, RUNVIEW_ERROR, RUNVIEW_ERROR_POINTED))
            fprintf(stderr, "runview: %s\n", error->message);
        else
            complain(error->message);
        status = EXIT_TROUBLE;
    }
    return (int)status;
}
