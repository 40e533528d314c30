#include "cli/cli.h"

#include "base/error.h"

static ExitStatus ask_for_subcommand(const Command *command, int argc, char **argv, GError **error)
{
    if (argc > 1 && !is_help_option(argv[1])) {
        g_autofree char *advice = advise_on_word(command, argv[1]);
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE, "There is no command \"%s %s\"; %s",
                    command->name, argv[1], advice);
        return EXIT_TROUBLE;
    }
    g_auto(Arguments) arguments = {0};
    arguments_parse(&arguments, command, NULL, argc, argv, error);
    return EXIT_TROUBLE;
}

static const Command energy_commands[] = {
    {"energy record",
     "--version V --test NAME -- COMMAND...",
     "Measures a test under callgrind.",
     {{"Measure a test, and note its input's size",
       "--version 1.2 --test sort --param size=100 -- ./test_sort 100"}},
     1,
     TAKES_NO_LOGS,
     .run = run_energy_record},
    {"energy add",
     "--version V --test NAME FILE...",
     "Adds callgrind files or logs, each as one run of a test.",
     {{"Keep the old version's run", "--version 1.1 --test cruise old.log"},
      {"And the new one's", "--version 1.2 --test cruise new.log"}},
     1,
     TAKES_FIELDS,
     .run = run_energy_add},
    {"energy report",
     "[OLD NEW]",
     "Compares two versions; fails if a test costs more.",
     {{"The last two versions", ""}, {"Any two, for a script", "1.1 1.2 --format json"}},
     0,
     TAKES_FORMAT | TAKES_NO_LOGS,
     .run = run_energy_report},
    {0},
};

static const Command commands[] = {
    {"summary",
     "LOG...",
     "Prints each module's counts, load and queueing.",
     {{"Who is busy, and who keeps messages waiting", "run.log"},
      {"The last five seconds, for a script", "--last 5s --format json run.log.gz"}},
     1,
     TAKES_FORMAT,
     .run = run_summary},
    {"check",
     "LOG...",
     "Prints a run's problems, worst first; fails if there are any.",
     {{"What is wrong", "run.log"},
      {"With your own rules, and a report for CI",
       "--rules system.rules --junit report.xml run.log"},
      {"While the test runs", "--follow run.log"}},
     1,
     TAKES_LIVE | TAKES_FIELDS,
     .run = run_check},
    {"search",
     "QUERY LOG...",
     "Prints the deliveries that match a query; '' matches all.",
     {{"Long waits at one module", "'to:sc_interface queued>2s' run.log"},
      {"Globs, or, not and payload fields", "'(name:imu_* or from:acs) not data[0]<100' run.log"},
      {"Everything, for a spreadsheet", "'' --format csv run.log"}},
     2,
     TAKES_FORMAT | TAKES_LIVE | TAKES_FIELDS,
     .run = run_search},
    {"trace",
     "--line N LOG...",
     "Prints a delivery with its causes, or its effects.",
     {{"What caused the message on line 252", "--line 252 run.log"},
      {"What it led to", "--line 252 --forward run.log"}},
     1,
     TAKES_FORMAT | TAKES_FIELDS,
     .run = run_trace},
    {"stats",
     "[QUERY] LOG...",
     "Prints counts, rates, loads and percentiles.",
     {{"A row for each message", "run.log"},
      {"Some messages, by sender and receiver", "'name:imu_*' --by link run.log"}},
     1,
     TAKES_FORMAT | TAKES_FIELDS,
     .run = run_stats},
    {"tree",
     "[QUERY] LOG...",
     "Prints the shapes of the invocation trees, unusual ones first.",
     {{"All shapes", "run.log"}, {"Those that begin with one message", "name:imu_sample run.log"}},
     1,
     TAKES_FORMAT | TAKES_FIELDS,
     .run = run_tree},
    {"plot",
     "MEASURE QUERY LOG...",
     "Prints or draws queued, took, period or a payload field.",
     {{"Draw the waits at one module", "queued to:sc_interface -o waits.png run.log"},
      {"How regular a message is", "period name:imu_sample --histogram run.log"}},
     3,
     TAKES_FORMAT | TAKES_FIELDS,
     .run = run_plot},
    {"plan",
     "LOG...",
     "Prints a plan's tokens and violations, and explains them.",
     {{"What broke, and why", "mission.plan"},
      {"As it stood 370 s after its origin", "--at 370 mission.plan"}},
     1,
     TAKES_FORMAT | TAKES_LIVE,
     .run = run_plan},
    {"learn",
     "LOG...",
     "Writes the regularities of good runs as rules for check.",
     {{"Learn from a good run", "-o learned.rules old.log"}},
     1,
     .run = run_learn},
    {"blame",
     "--rules FILE LOG...",
     "Prints which components caused a system contract to fail.",
     {{"Whose fault it was", "--rules system.rules run.log"}},
     1,
     TAKES_FORMAT | TAKES_FIELDS,
     .run = run_blame},
    {"diff",
     "OLD NEW",
     "Prints what changed between two runs, causes first.",
     {{"What changed", "old.log new.log"},
      {"Fail a CI job if anything did", "--exit-code old.log new.log"}},
     2,
     TAKES_FORMAT,
     .run = run_diff},
    {"energy",
     "record|add|report ...",
     "Estimates what tests cost, and finds why that changed.",
     {{"Keep a run of a test", "add --version 1.0 --test cruise old.log"},
      {"Compare the last two versions", "report"}},
     1,
     TAKES_NO_LOGS,
     .run = ask_for_subcommand,
     .subcommands = energy_commands},
    {"render",
     "-o FILE LOG...",
     "Draws the chart as PNG, SVG or PDF.",
     {{"The whole run, with long waits underlined", "-o chart.png --mark 'queued>2s' run.log"},
      {"One second of it", "-o chart.svg --from 16:40:02 --to 16:40:03 run.log"}},
     1,
     TAKES_FIELDS,
     .run = run_render},
    {"extract",
     "-o FILE LOG...",
     "Saves a time range as a log of its own.",
     {{"One second, for a bug report", "-o bug.log --from 16:40:02 --to 16:40:03 run.log"}},
     1,
     .run = run_extract},
    {"export",
     "-o FILE LOG...",
     "Writes the run as Chrome trace JSON with flows, for Perfetto.",
     {{"The whole run", "-o run.json run.log"}},
     1,
     .run = run_export},
    {"script",
     "FILE.tcl [ARG...]",
     "Runs a Tcl script with the runview package loaded.",
     {{"The script finds run.log in $argv", "report.tcl run.log"}},
     1,
     TAKES_NO_LOGS,
     .run = run_script},
    {0},
};

const Command root_command = {
    "",
    "[LOG...]",
    "Shows what a distributed system did, and why it went wrong. Without a command, it opens the "
    "logs in a window; the commands need no display.",
    {{"Look at a log; ? lists the keys, and Help has samples", "run.log"},
     {"While it is being written", "--follow run.log"},
     {"What is wrong with it", "check run.log"},
     {"More on one command", "search --help"}},
    0,
    TAKES_LIVE | TAKES_FIELDS,
    .run = run_window,
    .subcommands = commands};

const char *command_word(const Command *command)
{
    const char *space = strrchr(command->name, ' ');
    return space ? space + 1 : command->name;
}

char *command_title(const Command *command)
{
    return g_strchomp(g_strconcat("runview ", command->name, NULL));
}

static const Command *find_below(const Command *parent, char ***words)
{
    FOR_EACH_SUBCOMMAND (each, parent) {
        if (g_strcmp0(**words, command_word(each)) == 0) {
            ++*words;
            return find_below(each, words);
        }
    }
    return parent;
}

const Command *command_find(char ***words)
{
    return find_below(&root_command, words);
}

GArray *command_options(const Command *command)
{
    Command asked = *command;
    asked.option_sink = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    asked.run(&asked, 1, (char *[]){"runview", NULL}, NULL);
    return asked.option_sink;
}

GArray *command_all_options(const Command *command)
{
    GArray *options = command_options(command);
    if (!(command->takes & TAKES_NO_LOGS))
        options_append(options, loading_options);
    return options;
}
