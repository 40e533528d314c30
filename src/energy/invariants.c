#include "energy/invariants.h"

#include "energy/claim.h"

#include <math.h>

/* Among many rows, a few are bad for other reasons. */
#define NEEDED_SHARE 0.9

enum { LEAST_SUPPORT = 2, LEAST_RELATION_SUPPORT = 5, LEAST_POINTS = 3, BROKEN_LIMIT = 5 };

typedef struct {
    const Observations *seen;
    const char *rows;
    GPtrArray *sentences;
    guint needed, reported;
} Search;

static bool is_evidence(const Search *search, const Claim *claim, guint row)
{
    return observations_kind(search->seen, row) != ROW_BAD && claim_applies(claim, row);
}

/* Reports the claim if it is an invariant, with enough support, that is broken. */
static bool try_claim(Search *search, const Claim *claim, guint least_support)
{
    guint held = 0;
    guint failed = 0;
    for (guint row = 0; row < search->seen->rows->len; row++) {
        if (is_evidence(search, claim, row)) {
            if (!claim_holds(claim, row))
                return false;
            held++;
        } else if (claim_applies(claim, row)) {
            failed += !claim_holds(claim, row);
        }
    }
    if (held < least_support || failed < search->needed || search->reported == BROKEN_LIMIT)
        return false;
    GString *sentence = g_string_new(NULL);
    claim_describe(claim, search->seen, sentence);
    g_string_append_printf(sentence, ": held in %u old and good %s, fails in %u of %u bad", held,
                           search->rows, failed, search->seen->counts[ROW_BAD]);
    g_ptr_array_add(search->sentences, g_string_free(sentence, FALSE));
    search->reported++;
    return true;
}

static void try_alone(Search *search, const Variable *x)
{
    Claim set = {.kind = CLAIM_ONE_OF, .x = x};
    Claim floor = {.kind = CLAIM_RANGE, .x = x, .low = INFINITY, .high = INFINITY};
    Claim ceiling = {.kind = CLAIM_RANGE, .x = x, .low = -INFINITY, .high = -INFINITY};
    for (guint row = 0; row < search->seen->rows->len; row++) {
        if (!is_evidence(search, &set, row))
            continue;
        const Cell cell = variable_cell(x, row);
        floor.low = fmin(floor.low, cell.number);
        ceiling.high = fmax(ceiling.high, cell.number);
        if (!claim_holds(&set, row) && set.value_count < CLAIM_SET_LIMIT)
            set.values[set.value_count++] = cell.text;
    }
    /* That a count took just these few values is chance. */
    const bool set_is_telling = x->is_input || set.value_count == 1;
    if (!(set_is_telling && try_claim(search, &set, LEAST_SUPPORT * MAX(set.value_count, 1))) &&
        !try_claim(search, &ceiling, LEAST_SUPPORT))
        try_claim(search, &floor, LEAST_SUPPORT);
}

/* Through the first two points. False unless there is a third to confirm it. */
static bool fit_line(const Search *search, Claim *line)
{
    double xs[LEAST_POINTS] = {NAN, NAN, NAN};
    double ys[LEAST_POINTS] = {NAN, NAN, NAN};
    guint points = 0;
    for (guint row = 0; row < search->seen->rows->len && points < LEAST_POINTS; row++) {
        const double y = variable_cell(line->y, row).number;
        if (is_evidence(search, line, row) && y != ys[0] && y != ys[1]) {
            xs[points] = variable_cell(line->x, row).number;
            ys[points++] = y;
        }
    }
    line->slope = (xs[1] - xs[0]) / (ys[1] - ys[0]);
    line->offset = xs[0] - line->slope * ys[0];
    return points == LEAST_POINTS && line->slope != 0;
}

static void try_together(Search *search, const Variable *x, const Variable *y)
{
    Claim line = {.kind = CLAIM_LINEAR, .x = x, .y = y};
    if (!fit_line(search, &line) || try_claim(search, &line, LEAST_POINTS))
        return;
    const Claim below = {.kind = CLAIM_NOT_ABOVE, .x = x, .y = y};
    const Claim above = {.kind = CLAIM_NOT_ABOVE, .x = y, .y = x};
    if (!try_claim(search, &below, LEAST_RELATION_SUPPORT))
        try_claim(search, &above, LEAST_RELATION_SUPPORT);
}

void invariants_find_broken(const Observations *seen, const char *rows, GPtrArray *sentences)
{
    const guint good = seen->counts[ROW_GOOD];
    const guint bad = seen->counts[ROW_BAD];
    const double needed = ceil(NEEDED_SHARE * (good > 0 ? MIN(good, bad) : bad));
    Search search = {seen, rows, sentences, MAX((guint)needed, 1), 0};
    const Variable *variables = &g_array_index(seen->variables, Variable, 0);
    for (guint i = 0; i < seen->variables->len; i++)
        try_alone(&search, &variables[i]);
    for (guint i = 0; i < seen->variables->len; i++) {
        for (guint k = 0; k < i; k++) {
            const bool swapped = variables[i].is_input && !variables[k].is_input;
            try_together(&search, &variables[swapped ? k : i], &variables[swapped ? i : k]);
        }
    }
}
