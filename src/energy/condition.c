#include "energy/condition.h"

#include "energy/claim.h"

#include <math.h>

/* A claim's merit is the share of bad rows that it takes, less that of the good ones, less half
 * a row for each constant in it. */
#define LEAST_MERIT 0.3
#define LEAST_PURITY 0.6
#define LEAST_COVERAGE 0.45
#define ROWS_PER_CONSTANT 0.5

enum { CLAUSE_LIMIT = 3, ALTERNATIVE_LIMIT = 3, LEAST_ROWS_OF_ALTERNATIVE = 4 };

typedef struct {
    const Observations *seen;
    GArray *rows; /* of guint: the new ones that the clauses so far take */
    guint counts[ROW_KIND_COUNT];
    Claim best;
    double merit;
} Search;

typedef struct {
    Cell cell;
    guint count, bad;
    double weight;
} Level;

static double weight_of(const Search *search, guint row)
{
    const RowKind kind = observations_kind(search->seen, row);
    return (kind == ROW_BAD ? 1.0 : -1.0) / search->counts[kind];
}

static double price_of_constant(const Search *search)
{
    return ROWS_PER_CONSTANT / MAX(search->counts[ROW_BAD], 2);
}

static void consider(Search *search, const Claim *claim, guint constants)
{
    double merit = -price_of_constant(search) * constants;
    for (guint i = 0; i < search->rows->len; i++) {
        const guint row = g_array_index(search->rows, guint, i);
        merit += claim_holds(claim, row) ? weight_of(search, row) : 0;
    }
    if (merit > search->merit + DBL_EPSILON * search->rows->len) {
        search->merit = merit;
        search->best = *claim;
    }
}

/* Numbers in order, then the other texts. */
static int by_value(const void *first, const void *second)
{
    const Cell a = ((const Level *)first)->cell;
    const Cell b = ((const Level *)second)->cell;
    if (isnan(a.number) != isnan(b.number))
        return isnan(a.number) ? 1 : -1;
    if (!isnan(a.number) && a.number != b.number)
        return a.number < b.number ? -1 : 1;
    return (a.text > b.text) - (a.text < b.text);
}

/* Of Level: each value of the variable once. */
static GArray *levels_of(const Search *search, const Variable *x)
{
    GArray *levels = g_array_new(FALSE, FALSE, sizeof(Level));
    for (guint i = 0; i < search->rows->len; i++) {
        const guint row = g_array_index(search->rows, guint, i);
        const Level level = {variable_cell(x, row), 1,
                             observations_kind(search->seen, row) == ROW_BAD,
                             weight_of(search, row)};
        if (level.cell.text != SYMBOL_NONE)
            g_array_append_val(levels, level);
    }
    g_array_sort(levels, by_value);
    Level *all = (Level *)levels->data;
    guint kept = 0;
    for (guint i = 0; i < levels->len; i++) {
        if (kept > 0 && all[kept - 1].cell.text == all[i].cell.text) {
            all[kept - 1].count++;
            all[kept - 1].bad += all[i].bad;
            all[kept - 1].weight += all[i].weight;
        } else {
            all[kept++] = all[i];
        }
    }
    return g_array_set_size(levels, kept);
}

/* Half the share of bad rows among the values that lean that way. Below it, a value was unlucky. */
static double least_rate(const GArray *levels)
{
    guint bad = 0;
    guint count = 0;
    for (guint i = 0; i < levels->len; i++) {
        const Level *level = &g_array_index(levels, Level, i);
        bad += level->weight > 0 ? level->bad : 0;
        count += level->weight > 0 ? level->count : 0;
    }
    return 0.5 * bad / MAX(count, 1);
}

static void consider_set(Search *search, const Variable *x, const GArray *levels)
{
    Claim set = {.kind = CLAIM_ONE_OF, .x = x};
    const double rate = least_rate(levels);
    guint bad = 0;
    for (guint i = 0; i < levels->len; i++) {
        const Level *level = &g_array_index(levels, Level, i);
        if (level->weight <= price_of_constant(search) || level->bad < rate * level->count)
            continue;
        if (set.value_count == CLAIM_SET_LIMIT)
            return;
        set.values[set.value_count++] = level->cell.text;
        bad += level->bad;
    }
    /* A list of values that were each bad once, such as serial numbers, explains nothing. */
    if (set.value_count == 1 || bad >= 2 * set.value_count)
        consider(search, &set, set.value_count);
}

/* The stretch of values with the greatest weight. */
static void consider_range(Search *search, const Variable *x, const GArray *levels)
{
    const Level *all = (const Level *)levels->data;
    Claim range = {.kind = CLAIM_RANGE, .x = x};
    double sum = 0;
    double greatest = 0;
    for (guint i = 0, start = 0; i < levels->len && !isnan(all[i].cell.number); i++) {
        if (sum <= 0) {
            sum = 0;
            start = i;
        }
        sum += all[i].weight;
        if (sum > greatest) {
            greatest = sum;
            range.low = start > 0 ? all[start].cell.number : -INFINITY;
            range.high = i + 1 < levels->len ? all[i].cell.number : INFINITY;
        }
    }
    if (greatest > 0)
        consider(search, &range, isinf(range.low) || isinf(range.high) ? 1 : 2);
}

static bool find_clause(Search *search)
{
    const GArray *variables = search->seen->variables;
    search->merit = LEAST_MERIT;
    for (guint i = 0; i < variables->len; i++) {
        const Variable *x = &g_array_index(variables, Variable, i);
        if (!x->is_input)
            continue;
        g_autoptr(GArray) levels = levels_of(search, x);
        consider_set(search, x, levels);
        consider_range(search, x, levels);
        for (guint k = 0; k < variables->len; k++) {
            const Variable *y = &g_array_index(variables, Variable, k);
            if (k == i || !y->is_input)
                continue;
            consider(search, &(Claim){.kind = CLAIM_BELOW, .x = x, .y = y}, 3);
            consider(search, &(Claim){.kind = CLAIM_LINEAR, .x = x, .y = y, .slope = 1}, 3);
        }
    }
    return search->merit > LEAST_MERIT;
}

static void narrow(Search *search)
{
    guint kept = 0;
    for (guint i = 0; i < search->rows->len; i++) {
        const guint row = g_array_index(search->rows, guint, i);
        if (claim_holds(&search->best, row))
            g_array_index(search->rows, guint, kept++) = row;
        else
            search->counts[observations_kind(search->seen, row)]--;
    }
    g_array_set_size(search->rows, kept);
}

static void keep_values_taken(Claim *set, const GArray *rows)
{
    set->value_count = 0;
    for (guint i = 0; i < rows->len; i++) {
        const guint row = g_array_index(rows, guint, i);
        if (!claim_holds(set, row))
            set->values[set->value_count++] = variable_cell(set->x, row).text;
    }
}

/* Describes the clauses that together narrow the search's rows to mostly bad ones. */
static bool find_alternative(Search *search, GString *text)
{
    const guint *counts = search->counts;
    Claim clauses[CLAUSE_LIMIT];
    guint count = 0;
    for (guint step = 0; step < CLAUSE_LIMIT && counts[ROW_BAD] > 0 &&
                         counts[ROW_GOOD] > counts[ROW_BAD] / 20 && find_clause(search);
         step++) {
        narrow(search);
        const bool refines_set = count > 0 && clauses[count - 1].kind == CLAIM_ONE_OF &&
                                 clauses[count - 1].x == search->best.x && !search->best.y;
        if (refines_set)
            keep_values_taken(&clauses[count - 1], search->rows);
        else
            clauses[count++] = search->best;
    }
    for (guint i = 0; i < count; i++) {
        g_string_append(text, i > 0 ? " and " : "");
        claim_describe(&clauses[i], search->seen, text);
    }
    return count > 0 && counts[ROW_BAD] >= LEAST_PURITY * search->rows->len;
}

char *condition_find(const Observations *seen, const char *rows)
{
    g_autofree bool *explained = g_new0(bool, seen->rows->len + 1);
    g_autoptr(GString) text = g_string_new(NULL);
    guint bad = 0;
    guint good = 0;
    for (guint round = 0; round < ALTERNATIVE_LIMIT; round++) {
        g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(guint));
        Search search = {.seen = seen, .rows = taken};
        for (guint row = 0; row < seen->rows->len; row++) {
            if (observations_kind(seen, row) != ROW_OLD && !explained[row]) {
                g_array_append_val(taken, row);
                search.counts[observations_kind(seen, row)]++;
            }
        }
        /* Something always fits the last few rows. */
        const guint least =
            round == 0 ? 1 : MAX(LEAST_ROWS_OF_ALTERNATIVE, seen->counts[ROW_BAD] / 10);
        g_autoptr(GString) alternative = g_string_new(round > 0 ? ", or " : "");
        if (!find_alternative(&search, alternative) || search.counts[ROW_BAD] < least)
            break;
        g_string_append(text, alternative->str);
        bad += search.counts[ROW_BAD];
        good += search.counts[ROW_GOOD];
        for (guint i = 0; i < taken->len; i++)
            explained[g_array_index(taken, guint, i)] = true;
    }
    if (text->len == 0 || bad < LEAST_COVERAGE * seen->counts[ROW_BAD])
        return NULL;
    return g_strdup_printf("%s (%u of %u bad %s, %u of %u good)", text->str, bad,
                           seen->counts[ROW_BAD], rows, good, seen->counts[ROW_GOOD]);
}
