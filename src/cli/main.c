#include "cli/cli.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>

static const Command window = {NULL, "[LOG...]", "Opens the logs in the window.", "run.log",
                               run_window};

static const Command commands[] = {
    {"summary", "LOG...", "Prints each module's counts, load and queueing.",
     "summary run.log.gz --format json", run_summary},
    {"search", "QUERY LOG...", "Prints the deliveries that match; '' matches all.",
     "search '' run.log --format csv", run_search},
    {"render", "-o FILE LOG...", "Draws the chart as PNG, SVG or PDF.",
     "render -o chart.svg --from 16:40:02 --to 16:40:03 run.log", run_render},
    {"script", "FILE.tcl [ARG...]", "Runs a Tcl script with the runview package loaded.",
     "script report.tcl run.log", run_script},
};

char *describe_commands(void)
{
    GString *text = g_string_new("Commands, which need no display (each has its own --help):\n");
    for (const Command *command = commands; command < commands + G_N_ELEMENTS(commands); command++)
        g_string_append_printf(text, "  %-8s %-18s %s\n", command->name, command->arguments,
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
        complain(error->message);
        status = EXIT_TROUBLE;
    }
    return (int)status;
}
