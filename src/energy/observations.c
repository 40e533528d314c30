#include "energy/observations.h"

#include "base/nanos.h"
#include "query/payload.h"

#include <math.h>

enum { VARIABLE_LIMIT = 40 };

static void variable_clear(void *variable)
{
    g_array_unref(((Variable *)variable)->cells);
}

Observations *observations_new(void)
{
    const Observations seen = {.texts = symbols_new(NULL),
                               .rows = g_array_new(FALSE, FALSE, sizeof(RowKind)),
                               .variables = g_array_new(FALSE, FALSE, sizeof(Variable))};
    g_array_set_clear_func(seen.variables, variable_clear);
    return g_memdup2(&seen, sizeof seen);
}

void observations_free(Observations *seen)
{
    symbols_free(seen->texts);
    g_array_unref(seen->rows);
    g_array_unref(seen->variables);
    g_free(seen);
}

void observations_add_row(Observations *seen, RowKind kind)
{
    g_array_append_val(seen->rows, kind);
    seen->counts[kind]++;
}

static void put(Observations *seen, const char *name, bool is_input, Text value)
{
    guint index = 0;
    while (index < seen->variables->len &&
           !g_str_equal(g_array_index(seen->variables, Variable, index).name, name))
        index++;
    if (index == VARIABLE_LIMIT)
        return;
    if (index == seen->variables->len) {
        const Variable variable = {g_intern_string(name), is_input,
                                   g_array_new(FALSE, TRUE, sizeof(Cell))};
        g_array_append_val(seen->variables, variable);
    }
    long double number = 0;
    const bool is_number = payload_number(value, &number) && isfinite((double)number);
    GArray *cells = g_array_index(seen->variables, Variable, index).cells;
    g_array_set_size(cells, seen->rows->len);
    g_array_index(cells, Cell, cells->len - 1) =
        (Cell){symbols_intern(seen->texts, value), is_number ? (double)number : NAN};
}

void observations_put_input(Observations *seen, const char *name, const char *value)
{
    put(seen, name, true, text_of(*value ? value : "\"\""));
}

void observations_put_count(Observations *seen, const char *name, double count)
{
    put(seen, name, false, text_of(count_as_digits((uint64_t)llround(count)).text));
}

Cell variable_cell(const Variable *variable, guint row)
{
    const bool known =
        row < variable->cells->len && g_array_index(variable->cells, Cell, row).text != SYMBOL_NONE;
    return known ? g_array_index(variable->cells, Cell, row) : (Cell){SYMBOL_NONE, NAN};
}
