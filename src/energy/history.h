/* The history folder. Each recording is a new file that appears whole or not at all, and no file
 * is changed afterwards, so writers need no lock. */
#pragma once

#include "energy/recording.h"

#define HISTORY_DEFAULT_FOLDER "energy-history"

/* All the runs of one test in one version. */
typedef struct {
    GPtrArray *inputs; /* as in a Recording */
    GPtrArray *runs;   /* of Profile */
    GPtrArray *paths;  /* of its recordings */
    Profile *mean;
} Measurement;

typedef struct {
    const char *name;
    GHashTable *measurements; /* by version */
} TestHistory;

typedef struct {
    CostModel model;
    GPtrArray *versions; /* interned, in the order of their first recordings */
    GPtrArray *tests;    /* of TestHistory, by name */
    GPtrArray *warnings; /* sentences */
} History;

/* Makes the folder and its model if they are missing. */
bool history_prepare(const char *folder, CostModel *model, GError **error);
bool history_store(const char *folder, const Recording *recording, GError **error);

/* A damaged recording is left out, with a warning. */
History *history_read(const char *folder, GError **error);
void history_free(History *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)

/* NULL if the test was not recorded in that version. */
static inline const Measurement *test_measurement(const TestHistory *test, const char *version)
{
    return g_hash_table_lookup(test->measurements, version);
}

/* "mode=fast size=10", interned. */
const char *inputs_caption(const GPtrArray *inputs);
