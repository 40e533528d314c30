#include "analysis/findings/detection.h"
#include "analysis/findings/detectors.h"
#include "analysis/findings/outliers.h"
#include "simulator.h"
#include "support.h"

#include <math.h>

static Horizon horizon_of(const Run *run)
{
    return (Horizon){run->extent.end, run->extent.end, true};
}

static GPtrArray *finish(Detection *detection)
{
    GPtrArray *findings = NULL;
    while (!findings)
        findings = detection_step(detection);
    detection_free(detection);
    return findings;
}

static void assert_sound(const Run *run, const GPtrArray *findings)
{
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        g_assert_true(g_hash_table_add(keys, finding_key(finding, run)));
        g_assert_true(g_utf8_validate(finding->text, -1, NULL));
        g_assert_true(g_str_has_suffix(finding->text, "."));
        g_assert_cmpuint(finding->lines->len, >, 0);
        g_assert_cmpint(finding->evidence.start, >=, run->extent.start);
        g_assert_cmpint(finding->evidence.start, <=, finding->evidence.end);
        g_assert_cmpint(finding->evidence.end, <=, run->extent.end);
    }
}

/* The copy on another thread gives what the run itself gives. */
static void check_run(Run *run, GRand *random)
{
    (void)random;
    const Horizon horizon = horizon_of(run);
    g_autoptr(GPtrArray) direct = detect_all(run, &horizon);
    g_autoptr(GPtrArray) stepped = finish(detection_begin(run, &horizon));
    assert_sound(run, direct);
    g_assert_cmpuint(stepped->len, ==, direct->len);
    for (guint i = 0; i < direct->len; i++)
        g_assert_cmpstr(((Finding *)stepped->pdata[i])->text, ==,
                        ((Finding *)direct->pdata[i])->text);
}

typedef struct {
    Detection *detection;
    Horizon horizon;
    unsigned passes;
} Passes;

static void step_as_it_grows(const Run *run, void *data)
{
    Passes *passes = data;
    if (!passes->detection) {
        passes->horizon = horizon_of(run);
        passes->horizon.final = false;
        passes->detection = detection_begin(run, &passes->horizon);
        return;
    }
    g_autoptr(GPtrArray) findings = detection_step(passes->detection);
    if (!findings)
        return;
    assert_sound(run, findings);
    g_clear_pointer(&passes->detection, detection_free);
    passes->passes++;
}

static void test_growing_run(void)
{
    for (guint32 seed = 0; seed < 6; seed++) {
        g_auto(Simulation) simulation = simulate(seed, seed % 2 ? "mstdrp" : "mstd", 4000);
        Passes passes = {0};
        g_autoptr(Workspace) workspace =
            load_watched(text_of_string(simulation.log), seed, 2000, step_as_it_grows, &passes);
        g_assert_nonnull(workspace);
        g_clear_pointer(&passes.detection, detection_free);
        g_assert_cmpuint(passes.passes, >, 0);
    }
}

static void test_outliers(void)
{
    const OutlierTest test = {.least = 50, .grain = 1, .most = 3, .chance = 1e-4};
    double values[200];
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        values[i] = -20 * log(((double)i + 0.5) / G_N_ELEMENTS(values));
    g_assert_true(isinf(outlier_threshold(values, G_N_ELEMENTS(values), test)));
    values[10] = 900;
    values[20] = 1000;
    g_assert_cmpfloat(outlier_threshold(values, G_N_ELEMENTS(values), test), ==, 900);
    values[30] = values[40] = 950;
    g_assert_true(isinf(outlier_threshold(values, G_N_ELEMENTS(values), test)));
}

int main(int argc, char **argv)
{
    static RunCheck *const check = check_run;
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/findings/varied-runs", &check, check_varied_runs);
    g_test_add_func("/findings/growing-run", test_growing_run);
    g_test_add_func("/findings/outliers", test_outliers);
    return g_test_run();
}
