/* Blame for contracts that are automata. */
#pragma once

#include "analysis/blame/ensemble.h"
#include "analysis/blame/options.h"

/* Notes how the component's automata fared. Returns whether its log breaks its guarantee, with or
 * without an excuse. */
bool automata_assess(const Ensemble *ensemble, uint32_t component, Standing *standing);

/* Whether the component's assumption holds in every trace in which all keep their automata. */
bool automata_ensure_assumption(const Ensemble *ensemble, uint32_t component, uint32_t state_limit);

/* `faulty` holds all the components that broke a contract of any kind. */
Inquiry *automata_inquire(const Ensemble *ensemble, const Contract *system, ComponentSet faulty,
                          const BlameOptions *options);
Inquiry *automata_inquire_horizontally(const Ensemble *ensemble, uint32_t component,
                                       ComponentSet faulty, const BlameOptions *options);
