#include "analysis/blame/spelling.h"

#include "base/likeness.h"

static const Bitset *matches_of(const Ensemble *ensemble, const Selector *selector)
{
    return matches_set(monitor_matches(ensemble->monitor, selector));
}

static bool is_named_elsewhere(const GPtrArray *contracts, const Selector *answer)
{
    for (guint i = 0; i < contracts->len; i++) {
        const GArray *promises = ((const Contract *)contracts->pdata[i])->promises;
        for (guint j = 0; j < promises->len; j++) {
            const Promise *other = &g_array_index(promises, Promise, j);
            if (other->answer != answer && (selectors_are_namesakes(other->request, answer) ||
                                            selectors_are_namesakes(other->answer, answer)))
                return true;
        }
    }
    return false;
}

bool answer_seems_mistyped(const Ensemble *ensemble, const Promise *promise)
{
    const Selector *answer = promise->answer;
    return !answer->may_be_absent &&
           bitset_next(matches_of(ensemble, answer), NULL, 0) == BITSET_END &&
           !is_named_elsewhere(ensemble->contracts->components, answer) &&
           !is_named_elsewhere(ensemble->contracts->systems, answer);
}

static bool lacks_contract(const Ensemble *ensemble, Symbol module)
{
    return module != SYMBOL_NONE &&
           ensemble_component(ensemble, module) >= ensemble->contracts->components->len;
}

/* One that takes the promise's requests and sends its answers, or SYMBOL_NONE. */
static Symbol stand_in(const Ensemble *ensemble, const Promise *promise)
{
    const Run *run = ensemble->run;
    g_auto(Bitset) takers = {0};
    BITSET_FOR_EACH (id, matches_of(ensemble, promise->request))
        bitset_put(&takers, run_route(run, id)->to, true);
    BITSET_FOR_EACH (id, matches_of(ensemble, promise->answer)) {
        const Symbol sender = run_route(run, id)->from;
        if (bitset_has(&takers, sender) && lacks_contract(ensemble, sender))
            return sender;
    }
    return SYMBOL_NONE;
}

const char *module_meant_by(const Ensemble *ensemble, uint32_t component)
{
    const Run *run = ensemble->run;
    const Contract *contract = ensemble->components[component].contract;
    for (guint i = 0; i < contract->promises->len; i++) {
        const Symbol module = stand_in(ensemble, &g_array_index(contract->promises, Promise, i));
        if (module != SYMBOL_NONE)
            return run_text(run, module).bytes;
    }
    for (guint i = 0; i < 2 * run->routes->len; i++) {
        const Route *route = &g_array_index(run->routes, Route, i / 2);
        const Symbol module = i % 2 ? route->to : route->from;
        if (lacks_contract(ensemble, module) &&
            names_differ_by_slip(contract->name, run_text(run, module).bytes))
            return run_text(run, module).bytes;
    }
    return NULL;
}
