/* The components of a run, and what each logged of the automata's events. */
#pragma once

#include "analysis/blame/acceptor.h"
#include "analysis/blame/verdicts.h"
#include "analysis/rules/monitor.h"

typedef struct {
    EventId event;
    DeliveryId delivery;
} LogEntry;

#define NO_ENTRY UINT32_MAX
#define NO_COMPONENT UINT32_MAX

typedef struct {
    const char *name;
    const Contract *contract; /* NULL for a module that is only in the log */
    GArray *log;              /* of LogEntry */
    Acceptor *acceptor;
    uint32_t fault, excuse; /* the entry that violates its contract or breaks its assumption */
} Component;

typedef struct {
    const Monitor *monitor;
    const Run *run;
    const Contracts *contracts;
    bool is_suffix;
    uint32_t count, event_count;
    Component components[COMPONENT_LIMIT];
    ComponentSet logged, faulty; /* the latter by their automata */
    ComponentSet *owners;        /* by event: those that have it */
    GArray *by_module;           /* each symbol's component, or NO_COMPONENT */
    GArray *merged;              /* of LogEntry, if one log gives the order of all; or NULL */
} Ensemble;

/* Borrows the monitor, whose contracts must have no mistakes. */
Ensemble *ensemble_new(const Monitor *monitor, bool is_suffix);
void ensemble_free(Ensemble *ensemble);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ensemble, ensemble_free)

static inline uint32_t ensemble_component(const Ensemble *ensemble, Symbol module)
{
    return g_array_index(ensemble->by_module, uint32_t, module);
}

static inline LogEntry log_entry(const GArray *log, uint32_t index)
{
    return g_array_index(log, LogEntry, index);
}

/* The state after the first `length` entries. `decisive` (may be NULL) gets the entry at which it
 * is violated or excused, or NO_ENTRY. */
AcceptorState log_replay(const GArray *log, uint32_t length, Acceptor *acceptor,
                         uint32_t *decisive);

/* How often each event is among the first `length` entries. The caller frees the counts. */
uint32_t *log_count(const GArray *log, uint32_t length, uint32_t event_count);
