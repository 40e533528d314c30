#include "energy/claim.h"

#include "base/nanos.h"

#include <math.h>
#include <stdlib.h>

#define LINEAR_TOLERANCE 1e-9

bool claim_applies(const Claim *claim, guint row)
{
    return variable_cell(claim->x, row).text != SYMBOL_NONE &&
           (!claim->y || variable_cell(claim->y, row).text != SYMBOL_NONE);
}

bool claim_holds(const Claim *claim, guint row)
{
    const Cell x = variable_cell(claim->x, row);
    const double y = claim->y ? variable_cell(claim->y, row).number : NAN;
    switch (claim->kind) {
    case CLAIM_RANGE:
        return x.number >= claim->low && x.number <= claim->high;
    case CLAIM_NOT_ABOVE:
        return x.number <= y;
    case CLAIM_BELOW:
        return x.number < y;
    case CLAIM_LINEAR:
        return fabs(claim->slope * y + claim->offset - x.number) <=
               LINEAR_TOLERANCE * MAX(fabs(x.number), 1);
    case CLAIM_ONE_OF:
        break;
    }
    for (guint i = 0; i < claim->value_count; i++) {
        if (claim->values[i] == x.text)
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

static void describe_set(const Claim *claim, const Observations *seen, GString *out)
{
    const char *values[CLAIM_SET_LIMIT];
    const guint count = claim->value_count;
    for (guint i = 0; i < count; i++)
        values[i] = symbols_text(seen->texts, claim->values[i]).bytes;
    qsort(values, count, sizeof *values, in_natural_order);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(out, "%s%s",
                               i == 0          ? " is "
                               : i + 1 < count ? ", "
                                               : " or ",
                               values[i]);
}

static void describe_line(const Claim *claim, GString *out)
{
    g_string_append(out, " = ");
    if (claim->slope != 1)
        g_string_append_printf(out, "%s × ", digits(claim->slope).text);
    g_string_append(out, claim->y->name);
    if (fabs(claim->offset) > LINEAR_TOLERANCE)
        g_string_append_printf(out, " %c %s", claim->offset > 0 ? '+' : '-',
                               digits(fabs(claim->offset)).text);
}

void claim_describe(const Claim *claim, const Observations *seen, GString *out)
{
    g_string_append(out, claim->x->name);
    if (claim->kind == CLAIM_ONE_OF)
        describe_set(claim, seen, out);
    else if (claim->kind == CLAIM_LINEAR)
        describe_line(claim, out);
    else if (claim->kind != CLAIM_RANGE)
        g_string_append_printf(out, " %s %s",
                               claim->kind == CLAIM_BELOW ? "<" : "<=", claim->y->name);
    else if (isinf(claim->low))
        g_string_append_printf(out, " <= %s", digits(claim->high).text);
    else if (isinf(claim->high))
        g_string_append_printf(out, " >= %s", digits(claim->low).text);
    else
        g_string_append_printf(out, " is from %s to %s", digits(claim->low).text,
                               digits(claim->high).text);
}
