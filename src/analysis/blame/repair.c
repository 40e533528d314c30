#include "analysis/blame/repair.h"

void repair_in_whole_logs(Scenario *scenario, ComponentSet repaired)
{
    scenario->cast = scenario->ensemble->logged;
    FOR_EACH_COMPONENT (c, scenario->cast) {
        const Component *component = &scenario->ensemble->components[c];
        scenario->roles[c] = component_in(repaired, c)
                                 ? (Role){0, component->acceptor, STATE_INITIAL}
                                 : (Role){component->log->len, component->acceptor, STATE_VIOLATED};
    }
}

/* Cuts the partners of a component at the first shared event that it has lost. Returns those. */
static ComponentSet cut_partners(Scenario *scenario, uint32_t loser)
{
    const Ensemble *ensemble = scenario->ensemble;
    ComponentSet cut = 0;
    FOR_EACH_COMPONENT (c, scenario->cast & ~component_bit(loser)) {
        g_autofree uint32_t *left =
            log_count(ensemble->components[loser].log, scenario->roles[loser].replayed,
                      ensemble->event_count);
        for (uint32_t i = 0; i < scenario->roles[c].replayed; i++) {
            const EventId event = log_entry(ensemble->components[c].log, i).event;
            if (component_in(ensemble->owners[event], loser) && left[event]-- == 0) {
                scenario->roles[c].replayed = i;
                cut |= component_bit(c);
            }
        }
    }
    return cut;
}

ComponentSet repair_in_prefixes(Scenario *scenario, ComponentSet repaired)
{
    const Component *components = scenario->ensemble->components;
    repair_in_whole_logs(scenario, 0);
    FOR_EACH_COMPONENT (c, repaired)
        scenario->roles[c].replayed = MIN(components[c].fault, components[c].log->len);
    ComponentSet cut = repaired;
    for (ComponentSet shortened = repaired; shortened != 0; cut |= shortened) {
        const uint32_t loser = component_next(shortened, 0);
        shortened = (shortened & ~component_bit(loser)) | cut_partners(scenario, loser);
    }
    ComponentSet stopped = 0;
    FOR_EACH_COMPONENT (c, cut) {
        Role *role = &scenario->roles[c];
        role->resumes = log_replay(components[c].log, role->replayed, role->acceptor, NULL);
        stopped |= role->resumes == STATE_VIOLATED ? component_bit(c) : 0;
    }
    return stopped;
}
