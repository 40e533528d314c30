/* The readers, and the options that say how to read. */
#include "inputs.h"
#include "targets.h"
#include "uses.h"

enum { USE_RARITY = 2, FURTHER_USE_RARITY = 7, CHART_RARITY = 32 };

static void load_and_use(Text logs, const LoadOptions *options)
{
    g_autoptr(Workspace) workspace = load_parts(logs, options);
    if (!workspace)
        return;
    if (is_one_in(USE_RARITY, logs))
        use_run(workspace);
    if (is_one_in(FURTHER_USE_RARITY, logs))
        use_run_further(workspace->run);
    if (is_one_in(CHART_RARITY, logs))
        use_chart(workspace, view_new(NULL, NULL), true);
}

/* Several logs may differ in format, as a plan and its events do, so they are recognised. */
void fuzz_reader(const char *reader, Text logs)
{
    const bool is_single = text_count(logs, '\f') == 0;
    const Reader *named = reader_named(reader, NULL);
    if (named->recognise && logs.length > 0)
        named->recognise(logs);
    for (Text rest = logs; named->time_of_line && rest.length > 0 && is_one_in(3, logs);)
        named->time_of_line(text_take_line(&rest));
    load_and_use(logs, &(LoadOptions){.reader = is_single ? reader : NULL,
                                      .housekeeping = is_one_in(5, logs)});
}

void fuzz_pattern(Text pattern_and_logs)
{
    g_autofree char *pattern = take_string(&pattern_and_logs);
    g_auto(LoadOptions) options = {0};
    if (load_options_set(&options, "pattern", pattern, NULL))
        load_and_use(pattern_and_logs, &options);
}

/* A line each, such as "from=16:40". */
void fuzz_options(Text assignments_and_logs)
{
    static const char *const names[] = {"from", "to", "last", "offset", "replay", NULL};
    g_autofree char *assignments = take_string(&assignments_and_logs);
    g_auto(GStrv) lines = g_strsplit(assignments, "\n", -1);
    g_auto(LoadOptions) options = {0};
    for (char **line = lines; *line; line++) {
        Timestamp stamp;
        if (timestamp_parse_loosely(text_of(*line), &stamp))
            timestamp_time_of_day(stamp);
        g_auto(GStrv) words = g_strsplit(*line, "=", 2);
        if (g_strv_length(words) == 2 && g_strv_contains(names, words[0]) &&
            !load_options_set(&options, words[0], words[1], NULL))
            return;
    }
    /* A replay would wait for the log's clock. */
    options.replay_speed = 0;
    load_and_use(assignments_and_logs.length > 0 ? assignments_and_logs : sample_parts(), &options);
}
