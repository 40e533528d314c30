#include "readers/plan/trex_predicate.h"

#include <math.h>

typedef struct {
    char *name;
    double low, high;
    GPtrArray *members; /* empty if it is an interval */
} Attribute;

struct Predicate {
    char *name;
    GArray *attributes;
};

static void attribute_clear(void *data)
{
    Attribute *attribute = data;
    g_free(attribute->name);
    g_ptr_array_unref(attribute->members);
}

Predicate *predicate_new(const char *name)
{
    const Predicate predicate = {g_strdup(name), g_array_new(FALSE, FALSE, sizeof(Attribute))};
    g_array_set_clear_func(predicate.attributes, attribute_clear);
    return g_memdup2(&predicate, sizeof predicate);
}

void predicate_free(Predicate *predicate)
{
    g_free(predicate->name);
    g_array_unref(predicate->attributes);
    g_free(predicate);
}

static Attribute *attribute_at(const Predicate *predicate, guint index)
{
    return &g_array_index(predicate->attributes, Attribute, index);
}

void predicate_add_attribute(Predicate *predicate, const char *name)
{
    const Attribute attribute = {g_strdup(name), -INFINITY, INFINITY,
                                 g_ptr_array_new_with_free_func(g_free)};
    g_array_append_val(predicate->attributes, attribute);
}

static bool parse_bound(const char *text, double *bound)
{
    if (!text)
        return true;
    char *end = NULL;
    const double number = g_ascii_strtod(text, &end);
    if (end == text || *end != '\0' || isnan(number))
        return false;
    *bound = number;
    return true;
}

void predicate_bound_attribute(Predicate *predicate, const char *low, const char *high)
{
    Attribute *attribute = attribute_at(predicate, predicate->attributes->len - 1);
    const bool numeric = parse_bound(low, &attribute->low) && parse_bound(high, &attribute->high);
    if (!numeric && g_strcmp0(low, high) == 0)
        predicate_add_member(predicate, low);
}

void predicate_add_member(Predicate *predicate, const char *member)
{
    g_ptr_array_add(attribute_at(predicate, predicate->attributes->len - 1)->members,
                    g_strdup(member));
}

static bool share_a_value(const Attribute *one, const Attribute *other)
{
    /* A value that passed through a float on its way comes back a little different. */
    const double tolerance = 1e-7;
    for (guint i = 0; i < one->members->len; i++) {
        if (g_ptr_array_find_with_equal_func(other->members, one->members->pdata[i], g_str_equal,
                                             NULL))
            return true;
    }
    const double low = MAX(one->low, other->low);
    return (one->members->len == 0 || other->members->len == 0) &&
           low - tolerance * fabs(low) <= MIN(one->high, other->high);
}

bool predicate_agrees(const Predicate *one, const Predicate *other)
{
    if (!g_str_equal(one->name, other->name))
        return false;
    for (guint i = 0; i < one->attributes->len; i++) {
        for (guint j = 0; j < other->attributes->len; j++) {
            if (g_str_equal(attribute_at(one, i)->name, attribute_at(other, j)->name) &&
                !share_a_value(attribute_at(one, i), attribute_at(other, j)))
                return false;
        }
    }
    return true;
}

static void append_number(GString *out, const char *before, double number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append_printf(out, "%s%s", before,
                           g_ascii_formatd(digits, sizeof digits, "%.10g", number));
}

static void append_domain(GString *out, const Attribute *attribute)
{
    const GPtrArray *members = attribute->members;
    if (members->len == 1) {
        g_string_append(out, members->pdata[0]);
    } else if (members->len > 1) {
        for (guint i = 0; i < members->len; i++)
            g_string_append_printf(out, "%s%s", i > 0 ? ", " : "{", (char *)members->pdata[i]);
        g_string_append_c(out, '}');
    } else if (attribute->low == attribute->high) {
        append_number(out, "", attribute->low);
    } else {
        append_number(out, "[", attribute->low);
        append_number(out, ", ", attribute->high);
        g_string_append_c(out, ']');
    }
}

char *predicate_describe(const Predicate *predicate)
{
    GString *out = g_string_new(predicate->name);
    for (guint i = 0; i < predicate->attributes->len; i++) {
        g_string_append_printf(out, "%s%s=", i > 0 ? ", " : "(", attribute_at(predicate, i)->name);
        append_domain(out, attribute_at(predicate, i));
    }
    g_string_append(out, predicate->attributes->len > 0 ? ")" : "");
    return g_string_free(out, FALSE);
}
