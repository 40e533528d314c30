#include "input/rotation.h"

typedef struct {
    char *base;
    gint64 age;
} PieceName;

static PieceName piece_name(const GRegex *pattern, const char *path)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, path, 0, &match))
        return (PieceName){g_strdup(path), G_MININT64};
    g_autofree char *number = g_match_info_fetch_named(match, "number");
    g_autofree char *date = g_match_info_fetch_named(match, "date");
    PieceName name = {g_match_info_fetch_named(match, "base"), G_MININT64};
    if (number && *number)
        name.age = g_ascii_strtoll(number, NULL, 10);
    else if (date && *date)
        name.age = -g_ascii_strtoll(date, NULL, 10);
    return name;
}

static int older_first(const void *a, const void *b, void *pattern)
{
    const PieceName first = piece_name(pattern, *(const char *const *)a);
    const PieceName second = piece_name(pattern, *(const char *const *)b);
    g_free(first.base);
    g_free(second.base);
    return (first.age < second.age) - (first.age > second.age);
}

GPtrArray *rotation_group(const char *const *paths)
{
    g_autoptr(GRegex) pattern = g_regex_new(
        "^(?<base>.+?)(?:\\.(?<number>\\d{1,4})|-(?<date>\\d{8,14}))?(?:\\.(?:gz|xz|zst|bz2))?$",
        G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GHashTable) by_base = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *logs = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (; *paths; paths++) {
        char *base = piece_name(pattern, *paths).base;
        GPtrArray *pieces = g_hash_table_lookup(by_base, base);
        if (!pieces) {
            pieces = g_ptr_array_new();
            g_ptr_array_add(logs, pieces);
        }
        g_hash_table_insert(by_base, base, pieces);
        g_ptr_array_add(pieces, (void *)*paths);
    }
    for (guint i = 0; i < logs->len; i++)
        g_ptr_array_sort_with_data(logs->pdata[i], older_first, pattern);
    return logs;
}
