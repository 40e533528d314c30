/* Two versions compared and diagnosed, as records. docs/energy.md lists the fields. */
#pragma once

#include "energy/suspects.h"
#include "report/writer.h"

typedef struct {
    const History *history;
    const char *old, *new;
    GArray *comparisons; /* of TestComparison, for the tests that either version has */
    GPtrArray *suspects; /* of Suspect */
    Regression *old_model, *new_model;
    GPtrArray *steps;         /* for each version, each test's TestComparison with the one before */
    GHashTable *test_indexes; /* a TestHistory's place in a step */
    guint first_step, last_step; /* those that lie between the two versions */
    guint counts[ENERGY_INCOMPARABLE + 1];
} EnergyReport;

/* `new` is by default the last version, and `old` the one before it. The suspects are those of
 * `test`, or if that is NULL of all that cost more, or else of all that cost less. */
EnergyReport *energy_report_new(const History *history, const char *old, const char *new,
                                const char *test, GError **error);
void energy_report_free(EnergyReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EnergyReport, energy_report_free)

const TestComparison *energy_report_step(const EnergyReport *report, const TestHistory *test,
                                         guint version);

/* `memory` must free its elements with g_free, and holds what the record points to. */
Record energy_report_record(const EnergyReport *report, GPtrArray *memory);

/* All versions: each test's estimates, and each version's model. */
Record energy_history_record(const EnergyReport *report, GPtrArray *memory);

void energy_report_write(const EnergyReport *report, FILE *file, OutputFormat format);
void energy_report_write_text(const EnergyReport *report, FILE *file);
