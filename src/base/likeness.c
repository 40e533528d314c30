#include "base/likeness.h"

#include <glib.h>
#include <string.h>

static bool is_same(const char *a, const char *b)
{
    return g_ascii_strcasecmp(a, b) == 0;
}

bool names_differ_by_slip(const char *a, const char *b)
{
    if (is_same(a, b) || MAX(strlen(a), strlen(b)) < 2)
        return false;
    while (g_ascii_tolower(*a) == g_ascii_tolower(*b)) {
        a++;
        b++;
    }
    if ((*a && is_same(a + 1, b)) || (*b && is_same(a, b + 1)))
        return true;
    if (!*a || !*b || (g_ascii_isdigit(*a) && g_ascii_isdigit(*b)))
        return false;
    return is_same(a + 1, b + 1) ||
           (g_ascii_tolower(a[0]) == g_ascii_tolower(b[1]) &&
            g_ascii_tolower(a[1]) == g_ascii_tolower(b[0]) && is_same(a + 2, b + 2));
}
