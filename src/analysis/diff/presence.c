/* Messages and links that only one of the runs has. */
#include "analysis/diff/change.h"

#include <math.h>

/* Messages within one such slice of a run may be one burst, and count as one occasion. */
enum { SLICES = 200 };

#define LIKELY_ENOUGH_TO_DOUBT 0.01

/* A run that is shorter than this share of the other may well lack its late, rare messages. */
#define MUCH_SHORTER 0.8
#define FEWEST_EXPECTED 3.0

static unsigned occasions_of(const Pairing *pairing, RunSide side, const GArray *ids)
{
    unsigned count = 0;
    double last = -1;
    for (guint i = 0; i < ids->len; i++) {
        const double slice = floor(pairing_progress(pairing, side, id_at(ids, i)) * SLICES);
        count += slice > last;
        last = fmax(last, slice);
    }
    return count;
}

/* The new run's length, as a multiple of the old. Counts tell it only for runs of one system. */
static double growth_of(const Pairing *pairing)
{
    bool is_known = pairing->timed;
    for (guint i = 0; i < pairing->handlers->len && !is_known; i++) {
        const Handler *handler = pairing->handlers->pdata[i];
        is_known = handler->sent[SIDE_OLD]->len > 0 && handler->sent[SIDE_NEW]->len > 0;
    }
    return is_known ? pairing->growth : 1;
}

/* `change` has its subject filled in. */
static void add_if_one_sided(const Pairing *pairing, GArray *const sent[BOTH_SIDES], Change change,
                             double growth, GPtrArray *changes)
{
    const RunSide side = sent[SIDE_NEW]->len > 0 ? SIDE_NEW : SIDE_OLD;
    const GArray *ids = sent[side];
    const double other_length = side == SIDE_OLD ? growth : 1 / growth;
    const double occasions = occasions_of(pairing, side, ids);
    const bool comes_too_late = other_length < MUCH_SHORTER &&
                                pairing_progress(pairing, side, id_at(ids, 0)) > other_length;
    if (comes_too_late && occasions * other_length < FEWEST_EXPECTED)
        return;
    change.kind = side == SIDE_NEW ? CHANGE_APPEARED : CHANGE_VANISHED;
    change.values[side] = ids->len;
    change.examples[side] = id_at(ids, 0);
    change.chance = comes_too_late ? 1 : pow(1 + other_length, -occasions);
    change.tentative = change.chance > LIKELY_ENOUGH_TO_DOUBT;
    if (pairing->timed)
        change.load = (side == SIDE_NEW ? 1 : -1) * mean_handling(pairing, side, ids) * ids->len /
                      pairing_length(pairing, side);
    g_ptr_array_add(changes, g_memdup2(&change, sizeof change));
}

static bool is_in_both(GArray *const sent[BOTH_SIDES])
{
    return sent[SIDE_OLD]->len > 0 && sent[SIDE_NEW]->len > 0;
}

static RunSide lacking_side(GArray *const sent[BOTH_SIDES])
{
    return sent[SIDE_OLD]->len == 0 ? SIDE_OLD : SIDE_NEW;
}

typedef struct {
    bool seen[BOTH_SIDES], has_unknown_receiver[BOTH_SIDES];
} NameUse;

static NameUse *uses_of_names(const Pairing *pairing)
{
    NameUse *uses = g_new0(NameUse, symbols_count(pairing->names) + 1);
    for (guint i = 0; i < pairing->handlers->len; i++) {
        const Handler *handler = pairing->handlers->pdata[i];
        for (RunSide side = 0; side < BOTH_SIDES; side++) {
            const bool seen = handler->sent[side]->len > 0;
            uses[handler->name].seen[side] |= seen;
            uses[handler->name].has_unknown_receiver[side] |= seen && handler->to == SYMBOL_NONE;
        }
    }
    return uses;
}

/* What a log leaves unknown may be the very thing that seems to be missing. */
void find_presence_changes(const Pairing *pairing, GPtrArray *changes)
{
    g_autofree NameUse *uses = uses_of_names(pairing);
    const double growth = growth_of(pairing);
    for (guint i = 0; i < pairing->handlers->len; i++) {
        const Handler *handler = pairing->handlers->pdata[i];
        const NameUse *use = &uses[handler->name];
        const RunSide lacking = lacking_side(handler->sent);
        if (!is_in_both(handler->sent) && !use->has_unknown_receiver[lacking] &&
            !(handler->to == SYMBOL_NONE && use->seen[lacking]))
            add_if_one_sided(pairing, handler->sent,
                             (Change){.handler = handler, .from = handler->from}, growth, changes);
    }
    for (guint i = 0; i < pairing->links->len; i++) {
        const Link *link = pairing->links->pdata[i];
        const Handler *handler = link->handler;
        if (is_in_both(handler->sent) && !is_in_both(link->sent) &&
            !handler->has_unknown_sender[lacking_side(link->sent)])
            add_if_one_sided(
                pairing, link->sent,
                (Change){.handler = handler, .from = link->from, .detail = DETAIL_LINK}, growth,
                changes);
    }
}
