/* Rules learned from simulated systems, tried on other runs of the same systems. */
#include "analysis/rules/learn.h"
#include "analysis/rules/monitor.h"
#include "faulty_system.h"
#include "support.h"

enum { FIRST_SEED = 1000 };

static Workspace *run_system(Blueprint plan, Fault fault)
{
    plan.fault = fault;
    g_auto(Recording) recording = record_system(&plan);
    return load_text(text_of_string(recording.log));
}

static bool is_failed_by(const char *rules, const Workspace *workspace, const char *occasion)
{
    g_autoptr(Monitor) monitor = monitor_new(workspace->run, text_of(rules));
    g_assert_true(monitor_finish(monitor, NULL));
    for (guint i = 0; i < monitor_tallies(monitor)->len; i++) {
        const Tally *tally = monitor_tallies(monitor)->pdata[i];
        if (tally_verdict(tally) <= RULE_UNDECIDED)
            continue;
        g_autofree char *text = tally_describe(tally);
        g_test_message("%s: %s", occasion, text);
        return true;
    }
    return false;
}

/* "-m thorough" gives the figures in docs/rules.md. */
static void test_rates(void)
{
    const guint systems = (FAULT_COUNT - 1) * (g_test_thorough() ? 20 : 2);
    guint false_alarms = 0;
    guint caught = 0;
    for (guint32 i = 0; i < systems; i++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(FIRST_SEED + i);
        const Blueprint plan = blueprint_invent(random, 1 + i % (FAULT_COUNT - 1));
        g_autoptr(Workspace) good = run_system(plan, FAULT_NONE);
        g_autoptr(Workspace) another = run_system(plan, FAULT_NONE);
        g_autoptr(Workspace) faulty = run_system(plan, plan.fault);
        g_autofree char *rules = rules_learn((const Run *[]){good->run}, 1, NULL);
        false_alarms += is_failed_by(rules, another, "good run");
        caught += is_failed_by(rules, faulty, "faulty run");
    }
    g_test_message("%u false alarms and %u faults caught in %u systems", false_alarms, caught,
                   systems);
    g_assert_cmpuint(100 * false_alarms, <=, 5 * systems);
    g_assert_cmpuint(100 * caught, >=, 85 * systems);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/learning/rates", test_rates);
    return g_test_run();
}
