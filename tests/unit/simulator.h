/* A random system of modules around a `central` server: its log, and what really happened. */
#pragma once

#include "model/run.h"

typedef struct {
    int topic, from, to;
    Nanos times[STAGE_COUNT]; /* as the log's clock would show them */
    Outcome outcome;
    DeliveryId parent;
    LineNumber line;
    bool has_data;
} TrueDelivery;

typedef struct {
    GString *log;
    GArray *truth; /* of TrueDelivery; delivery n is at n - 1 */
} Simulation;

/* `flags` are the server's logging options, such as "mstdrp". The system depends only on the seed.
 */
Simulation simulate(guint32 seed, const char *flags, int milliseconds);
void simulation_clear(Simulation *simulation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Simulation, simulation_clear)

const char *simulated_module_name(int module);
