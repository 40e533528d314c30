#include "readers/table/cell.h"

#include "readers/line_pattern.h"

bool cell_is(Text cell, const char *word)
{
    return cell.length == strlen(word) && g_ascii_strncasecmp(cell.bytes, word, cell.length) == 0;
}

static bool cell_is_among(Text cell, const char *const *words)
{
    while (*words && !cell_is(cell, *words))
        words++;
    return *words != NULL;
}

bool cell_is_unknown(Text cell)
{
    static const char *const words[] = {"na", "n/a", "nan", "null", "none", "nil", "-", NULL};
    return cell.length == 0 || (!g_ascii_isdigit(cell.bytes[0]) && cell_is_among(cell, words));
}

Outcome cell_outcome(Text cell, bool is_query)
{
    static const char *const successes[] = {"ok",        "success", "succeeded", "successful",
                                            "completed", "pass",    "passed",    NULL};
    static const char *const failures[] = {"error",   "err",       "fail",      "failure",
                                           "timeout", "timed out", "timed_out", "exception",
                                           "aborted", "refused",   "rejected",  NULL};
    static const char *const drops[] = {"cancelled", "canceled", "discarded", "expired", NULL};
    static const char *const waits[] = {"pending", "queued", "running", NULL};
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        if (cell_is(cell, outcome_name(outcome)))
            return outcome;
    }
    if (cell_is_among(cell, successes))
        return is_query ? OUTCOME_REPLIED : OUTCOME_DONE;
    if (cell_is_among(cell, failures))
        return OUTCOME_FAILED;
    if (cell_is_among(cell, drops))
        return OUTCOME_DROPPED;
    return cell_is_among(cell, waits) ? OUTCOME_OPEN : OUTCOME_COUNT;
}

bool cell_has_ambiguous_date(Text cell)
{
    static LinePattern date = {.source = "^\\d\\d?[-/.]\\d\\d?[-/.]\\d\\d"};
    return line_pattern_match(&date, cell, NULL, 0);
}

bool cell_is_timed_word(Text word, const char *prefix, Timestamp *time)
{
    return text_starts_with(word, text_of(prefix)) &&
           timestamp_parse(text_skip(word, strlen(prefix)), time);
}
