/* Habits suggest rules; the monitor then strikes out those that any of the runs would break. */
#include "analysis/rules/learn.h"

#include "analysis/rules/habits.h"
#include "analysis/rules/monitor.h"
#include "base/error.h"

#include <inttypes.h>
#include <math.h>

enum {
    LEAST_SIGHTINGS = 5,
    MANY_SIGHTINGS = 100, /* with fewer, the worst case has probably not been seen */
    STEADY_SIGHTINGS = 30,
    LONGEST_CYCLE = 12,
    LEAST_SLACK_TICKS = 2,
    STEADY_GAP_RATIO = 50, /* of the longest gap to the mean, in traffic that is never to stop */
};

/* What any scheduler may add. */
#define LEAST_SLACK (5 * NANOS_MILLISECOND)

/* Modules come and go one by one, and differently each time. The shut-down gets half of this. */
#define LONGEST_START_UP (2 * NANOS_SECOND)
enum { RUN_PER_START_UP = 5 };

typedef struct {
    const char *heading;
    char *rule, *remark;
    bool holds;
} Suggestion;

typedef struct {
    const Habits *habits;
    GArray *suggestions;
    const char *heading;
} Learner;

static void suggestion_clear(void *data)
{
    g_free(((Suggestion *)data)->rule);
    g_free(((Suggestion *)data)->remark);
}

/* Takes over the rule and the remark. A rule has one line, which a name must not break. */
static void suggest(const Learner *learner, char *rule, char *remark)
{
    Suggestion suggestion = {.heading = learner->heading, .holds = true};
    suggestion.rule = g_strdelimit(rule, "\r\n", '?');
    suggestion.remark = remark;
    g_array_append_val(learner->suggestions, suggestion);
}

/* The step of a duration's second digit. */
static Nanos step_of(Nanos duration)
{
    Nanos step = 1;
    while (duration / step >= 100)
        step *= 10;
    return step;
}

static Caption spell(Nanos duration)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    size_t unit = 0;
    for (; duration % 1000 == 0 && unit + 1 < G_N_ELEMENTS(units); unit++)
        duration /= 1000;
    Caption caption;
    g_snprintf(caption.text, sizeof caption.text, "%" PRId64 "%s", duration, units[unit]);
    return caption;
}

static Nanos rounded_up(const Learner *learner, Nanos duration)
{
    const Nanos step = MAX(step_of(duration), learner->habits->tick);
    return nanos_floor(duration + step - 1, step);
}

static Nanos with_margin(const Learner *learner, Nanos worst, uint32_t sightings)
{
    const Nanos slack = MAX(LEAST_SLACK_TICKS * learner->habits->tick, LEAST_SLACK);
    return rounded_up(learner,
                      MIN(worst, NANOS_LIMIT / 4) * (sightings < MANY_SIGHTINGS ? 3 : 2) + slack);
}

/* "imu_sample from imu"; the module is left out if it is unknown. */
static char *spell_message(const Learner *learner, Symbol name, const char *role, Symbol module)
{
    g_autofree char *message = rule_quote_name(symbols_text(learner->habits->names, name));
    g_autofree char *place = rule_quote_name(symbols_text(learner->habits->names, module));
    return g_strjoin(" ", message, module == SYMBOL_NONE ? NULL : role, place, NULL);
}

static char *remark_on(const Spread *spread, const char *what)
{
    return g_strdup_printf("Seen: %s %s of %s to %s.", count_as_caption(spread->count).text, what,
                           nanos_as_duration(spread->least).text,
                           nanos_as_duration(spread->most).text);
}

/* A tolerance must stay below the period, or a skipped message would pass. What a handler sends has
 * the rhythm of its cause, and the rule on that chain. */
static void suggest_rhythm(const Learner *learner, const Habit *habit)
{
    const Spread *gaps = &habit->durations;
    if (gaps->count < LEAST_SIGHTINGS || habit->is_caused)
        return;
    const Nanos mean = llround(gaps->sum / gaps->count);
    const Nanos period = nanos_floor(mean + step_of(mean) / 2, step_of(mean));
    const Nanos jitter = MAX(gaps->most - period, period - gaps->least);
    const Nanos tolerance =
        MAX(with_margin(learner, jitter, gaps->count), rounded_up(learner, period / 5));
    g_autofree char *message = spell_message(learner, habit->first, "from", habit->second);
    if (tolerance < period)
        suggest(learner,
                g_strdup_printf("%s occurs every %s +- %s", message, spell(period).text,
                                spell(tolerance).text),
                remark_on(gaps, "gaps"));
    else if (gaps->count >= STEADY_SIGHTINGS && gaps->most / STEADY_GAP_RATIO <= mean)
        suggest(learner,
                g_strdup_printf(
                    "%s occurs at least every %s", message,
                    spell(with_margin(learner, gaps->most + gaps->most / 2, gaps->count)).text),
                remark_on(gaps, "gaps"));
}

/* In another run, a message may happen to come just as this handler begins. */
static Nanos plus_longest_handler(const Learner *learner, Nanos length, Symbol module)
{
    const Habit *arrivals = habits_get(learner->habits, HABIT_ARRIVALS, SYMBOL_NONE, module);
    return MIN(length, NANOS_LIMIT) + MIN(arrivals->longest_handler, NANOS_LIMIT);
}

static bool causes_anything(const Habits *habits, Symbol name)
{
    Symbols *chains = habits->tables[HABIT_CHAIN];
    for (Symbol i = 1; i <= symbols_count(chains); i++) {
        if (((const Habit *)*symbols_value(chains, i))->first == name)
            return true;
    }
    return false;
}

/* Each hop, and each whole chain, but nothing in between. */
static void suggest_chain(const Learner *learner, const Habit *habit)
{
    if (!habit->is_direct && causes_anything(learner->habits, habit->second))
        return;
    g_autofree char *cause = spell_message(learner, habit->first, NULL, SYMBOL_NONE);
    g_autofree char *effect = spell_message(learner, habit->second, NULL, SYMBOL_NONE);
    const Spread *delays = &habit->durations;
    const Nanos delay = plus_longest_handler(learner, delays->most, habit->last_sender);
    if (delays->count < habit->count)
        suggest(learner, g_strdup_printf("each %s leads to %s", cause, effect),
                g_strdup_printf("Seen %s times.", count_as_caption(habit->count).text));
    else
        suggest(learner,
                g_strdup_printf("each %s leads to %s within %s", cause, effect,
                                spell(with_margin(learner, delay, delays->count)).text),
                remark_on(delays, "delays"));
}

static void suggest_handling(const Learner *learner, const Habit *habit)
{
    if (habit->durations.count < LEAST_SIGHTINGS)
        return;
    const Nanos wait = plus_longest_handler(learner, habit->waits.most, habit->second);
    g_autofree char *message = spell_message(learner, habit->first, "to", habit->second);
    suggest(learner,
            g_strdup_printf("%s always has (queued<=%s took<=%s)", message,
                            spell(with_margin(learner, wait, habit->count)).text,
                            spell(with_margin(learner, habit->durations.most, habit->count)).text),
            g_strdup_printf("Seen %s times: queued for up to %s, handled in up to %s.",
                            count_as_caption(habit->count).text,
                            nanos_as_duration(habit->waits.most).text,
                            nanos_as_duration(habit->durations.most).text));
}

/* The length of the shortest cycle that the first arrivals repeat, or 0. */
static uint32_t cycle_length(const Habit *habit)
{
    const uint32_t known = MIN(habit->count, ARRIVALS_KEPT);
    for (uint32_t length = 1; length <= LONGEST_CYCLE && length * LEAST_SIGHTINGS <= habit->count;
         length++) {
        if (memcmp(habit->names, habit->names + length, (known - length) * sizeof(Symbol)) == 0)
            return length;
    }
    return 0;
}

/* The order of different senders is luck, unless one source drives them all and they keep well
 * clear of each other for long. Independent timers start in another phase next time. */
static void suggest_order(const Learner *learner, const Habit *habit)
{
    const uint32_t length = cycle_length(habit);
    const Spread *gaps = &habit->durations;
    const bool is_luck = habit->has_several_senders &&
                         (habit->has_several_sources || gaps->count < STEADY_SIGHTINGS ||
                          gaps->least <= with_margin(learner, 0, gaps->count));
    if (length < 2 || is_luck || habit->second == SYMBOL_NONE)
        return;
    GString *rule = g_string_new(NULL);
    for (uint32_t i = 0; i < length; i++) {
        g_autofree char *message = spell_message(learner, habit->names[i], "to", habit->second);
        g_string_append_printf(rule, "%s%s", i == 0 ? "" : ", ", message);
    }
    suggest(learner,
            g_string_free(g_string_append(rule, " repeat in order starting anywhere"), FALSE),
            g_strdup_printf("Seen %s times over.", count_as_caption(habit->count / length).text));
}

static void suggest_outcomes(const Learner *learner)
{
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        if (outcome_is_fault(outcome) && !learner->habits->outcomes[outcome])
            suggest(learner, g_strdup_printf("never (outcome:%s)", outcome_name(outcome)), NULL);
    }
}

static void suggest_all(Learner *learner)
{
    static const struct {
        const char *heading;
        void (*suggest)(const Learner *, const Habit *);
    } kinds[HABIT_KIND_COUNT] = {
        [HABIT_RHYTHM] = {"Rhythms", suggest_rhythm},
        [HABIT_CHAIN] = {"Causes and effects, from sending to sending", suggest_chain},
        [HABIT_HANDLING] = {"Queueing and handling", suggest_handling},
        [HABIT_ARRIVALS] = {"Orders of messages", suggest_order},
    };
    for (HabitKind kind = 0; kind < HABIT_KIND_COUNT; kind++) {
        Symbols *table = learner->habits->tables[kind];
        learner->heading = kinds[kind].heading;
        for (Symbol i = 1; i <= symbols_count(table); i++) {
            const Habit *habit = *symbols_value(table, i);
            if (habit->count >= LEAST_SIGHTINGS)
                kinds[kind].suggest(learner, habit);
        }
    }
    learner->heading = "Faults that did not happen";
    suggest_outcomes(learner);
}

/* One line, which is empty if a run has no times. */
static char *ignore_fringes(const Learner *learner, const Run *const *runs, guint count)
{
    Nanos start_up = LONGEST_START_UP;
    for (guint i = 0; i < count; i++) {
        const Nanos duration = run_duration(runs[i]);
        start_up = MIN(start_up, duration / RUN_PER_START_UP);
    }
    if (start_up <= 0)
        return g_strdup("\n");
    return g_strdup_printf("ignore the first %s and the last %s\n",
                           spell(rounded_up(learner, start_up)).text,
                           spell(rounded_up(learner, start_up / 2)).text);
}

static bool strike_out_broken(GArray *suggestions, const char *preamble, const Run *run,
                              GError **error)
{
    g_autoptr(GString) text = g_string_new(preamble);
    for (guint i = 0; i < suggestions->len; i++) {
        Suggestion *suggestion = &g_array_index(suggestions, Suggestion, i);
        g_string_append_printf(text, "%s\n", suggestion->holds ? suggestion->rule : "");
        suggestion->holds = false;
    }
    g_autoptr(Monitor) monitor = monitor_new(run, text_of_string(text));
    if (!monitor_finish(monitor, error))
        return false;
    const GPtrArray *tallies = monitor_tallies(monitor);
    for (guint i = 0; i < tallies->len; i++) {
        const Tally *tally = tallies->pdata[i];
        g_array_index(suggestions, Suggestion, tally->rule->line - 2).holds =
            tally_verdict(tally) <= RULE_UNDECIDED &&
            tally->counts[RULING_KEPT] >= tally->counts[RULING_UNDECIDED];
    }
    return true;
}

static char *write_rules(const GArray *suggestions, const char *preamble, const Run *const *runs,
                         guint count)
{
    GString *text = g_string_new("# Rules learned from:\n");
    for (guint i = 0; i < count; i++) {
        g_autofree char *name = g_path_get_basename(log_text_source_name(runs[i]->text, 0));
        text_append_printable(g_string_append(text, "#   "), text_of(name));
        g_string_append_printf(text, ", %s deliveries\n",
                               count_as_caption(run_listed_count(runs[i])).text);
    }
    g_string_append(text, "# Limits lie well beyond the worst that was seen. Delete what is "
                          "chance, tighten what\n# is required, then use: runview check --rules "
                          "THIS_FILE LOG\n");
    if (*preamble != '\n')
        g_string_append_printf(text, "\n# Start-up and shut-down\n%s", preamble);
    const char *heading = NULL;
    for (guint i = 0; i < suggestions->len; i++) {
        const Suggestion *suggestion = &g_array_index(suggestions, Suggestion, i);
        if (!suggestion->holds)
            continue;
        if (suggestion->heading != heading)
            g_string_append_printf(text, "\n## %s\n\n", heading = suggestion->heading);
        if (suggestion->remark)
            g_string_append_printf(text, "# %s\n", suggestion->remark);
        g_string_append_printf(text, "%s\n", suggestion->rule);
    }
    return g_string_free(text, FALSE);
}

char *rules_learn(const Run *const *runs, guint count, GError **error)
{
    g_autoptr(Habits) habits = habits_new();
    for (guint i = 0; i < count; i++) {
        if (run_listed_count(runs[i]) == 0) {
            g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                        "There are no deliveries to learn from in %s.",
                        runs[i]->sources->len > 0 ? log_text_source_name(runs[i]->text, 0)
                                                  : "the log");
            return NULL;
        }
        habits_observe(habits, runs[i]);
    }
    g_autoptr(GArray) suggestions = g_array_new(FALSE, FALSE, sizeof(Suggestion));
    g_array_set_clear_func(suggestions, suggestion_clear);
    Learner learner = {habits, suggestions, NULL};
    suggest_all(&learner);
    g_autofree char *preamble = ignore_fringes(&learner, runs, count);
    for (guint i = 0; i < count; i++) {
        if (!strike_out_broken(suggestions, preamble, runs[i], error))
            return NULL;
    }
    return write_rules(suggestions, preamble, runs, count);
}
