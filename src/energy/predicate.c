#include "energy/predicate.h"

#include "base/nanos.h"

#include <math.h>
#include <stdlib.h>

#define LINEAR_TOLERANCE 1e-9

bool predicate_applies(const Predicate *predicate, guint row)
{
    return variable_cell(predicate->x, row).text != SYMBOL_NONE &&
           (!predicate->y || variable_cell(predicate->y, row).text != SYMBOL_NONE);
}

bool predicate_holds(const Predicate *predicate, guint row)
{
    const Cell x = variable_cell(predicate->x, row);
    const double y = predicate->y ? variable_cell(predicate->y, row).number : NAN;
    switch (predicate->kind) {
    case PREDICATE_RANGE:
        return x.number >= predicate->low && x.number <= predicate->high;
    case PREDICATE_NOT_ABOVE:
        return x.number <= y;
    case PREDICATE_BELOW:
        return x.number < y;
    case PREDICATE_LINEAR:
        return fabs(predicate->slope * y + predicate->offset - x.number) <=
               LINEAR_TOLERANCE * MAX(fabs(x.number), 1);
    case PREDICATE_ONE_OF:
        break;
    }
    for (guint i = 0; i < predicate->value_count; i++) {
        if (predicate->values[i] == x.text)
            return true;
    }
    return false;
}

static Caption digits(double number)
{
    Caption caption;
    g_ascii_formatd(caption.text, sizeof caption.text, "%.12g", number);
    return caption;
}

static int in_natural_order(const void *a, const void *b)
{
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

static void describe_set(const Predicate *predicate, const Observations *seen, GString *out)
{
    const char *values[PREDICATE_SET_LIMIT];
    const guint count = predicate->value_count;
    for (guint i = 0; i < count; i++)
        values[i] = symbols_text(seen->texts, predicate->values[i]).bytes;
    qsort(values, count, sizeof *values, in_natural_order);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(out, "%s%s",
                               i == 0          ? " is "
                               : i + 1 < count ? ", "
                                               : " or ",
                               values[i]);
}

static void describe_line(const Predicate *predicate, GString *out)
{
    g_string_append(out, " = ");
    if (predicate->slope != 1)
        g_string_append_printf(out, "%s × ", digits(predicate->slope).text);
    g_string_append(out, predicate->y->name);
    if (fabs(predicate->offset) > LINEAR_TOLERANCE)
        g_string_append_printf(out, " %c %s", predicate->offset > 0 ? '+' : '-',
                               digits(fabs(predicate->offset)).text);
}

void predicate_describe(const Predicate *predicate, const Observations *seen, GString *out)
{
    g_string_append(out, predicate->x->name);
    if (predicate->kind == PREDICATE_ONE_OF)
        describe_set(predicate, seen, out);
    else if (predicate->kind == PREDICATE_LINEAR)
        describe_line(predicate, out);
    else if (predicate->kind != PREDICATE_RANGE)
        g_string_append_printf(out, " %s %s",
                               predicate->kind == PREDICATE_BELOW ? "<" : "<=", predicate->y->name);
    else if (isinf(predicate->low))
        g_string_append_printf(out, " <= %s", digits(predicate->high).text);
    else if (isinf(predicate->high))
        g_string_append_printf(out, " >= %s", digits(predicate->low).text);
    else
        g_string_append_printf(out, " is from %s to %s", digits(predicate->low).text,
                               digits(predicate->high).text);
}
