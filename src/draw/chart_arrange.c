/* Puts the rows in the order, groups and bands that the view asks for. */
#include "draw/chart_parts.h"

#include "query/pattern.h"

char *chart_row_name(const Chart *chart, const Row *row)
{
    GString *name = g_string_new(NULL);
    text_append_valid(name, row_title(row, chart->run));
    if (row->plan_timeline > 0 && timeline_row_of(chart->scene->whole, row->module))
        g_string_append(name, " (timeline)");
    return g_string_free(name, FALSE);
}

GStrv chart_row_names(Chart *chart)
{
    chart_lay_out(chart);
    GStrv names = g_new0(char *, chart->rows->len + 1);
    for (guint i = 0; i < chart->rows->len; i++)
        names[i] = chart_row_name(chart, chart_row(chart, i));
    return names;
}

/* Maps each name to its place in the list, counted from 1. */
static GHashTable *index_names(GStrv names)
{
    GHashTable *places = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; names[i]; i++)
        g_hash_table_insert(places, names[i], GUINT_TO_POINTER(i + 1));
    return places;
}

typedef struct {
    const Row *row;
    char *collation_key;
    double rank;
    bool pinned;
    const RowGroup *group;
} Candidate;

static void clear_candidate(void *candidate)
{
    g_free(((Candidate *)candidate)->collation_key);
}

static double rank_of(const Chart *chart, const Row *row, guint custom_place)
{
    if (row->plan_timeline > 0 && chart->scene->view->sort != SORT_CUSTOM)
        return -G_MAXDOUBLE;
    if (row->module == SYMBOL_NONE && chart->scene->view->sort != SORT_CUSTOM)
        return G_MAXDOUBLE;
    switch (chart->scene->view->sort) {
    case SORT_LOAD:
        return -row_load(row, chart->run);
    case SORT_WAIT:
        return -(row->total_wait + row->open_wait);
    case SORT_CUSTOM:
        return custom_place > 0 ? custom_place : G_MAXUINT;
    default:
        return 0;
    }
}

static int compare_candidates(const void *a, const void *b)
{
    const Candidate *first = a;
    const Candidate *second = b;
    if (first->pinned != second->pinned)
        return second->pinned - first->pinned;
    if (first->rank != second->rank)
        return first->rank < second->rank ? -1 : 1;
    return g_strcmp0(first->collation_key, second->collation_key);
}

static GHashTable *index_groups(const View *view)
{
    GHashTable *groups = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < view->groups->len; i++) {
        RowGroup *group = &g_array_index(view->groups, RowGroup, i);
        for (char **module = group->modules; *module; module++)
            g_hash_table_insert(groups, *module, group);
    }
    return groups;
}

static GArray *sorted_candidates(const Chart *chart)
{
    const View *view = chart->scene->view;
    g_autoptr(GHashTable) hidden = index_names(view->hidden_modules);
    g_autoptr(GHashTable) pinned = index_names(view->pinned);
    g_autoptr(GHashTable) order = index_names(view->order);
    g_autoptr(GHashTable) groups = index_groups(view);
    g_autoptr(Pattern) filter = pattern_from_search_text(view->row_filter, NULL);
    g_autoptr(GString) scratch = g_string_new(NULL);
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_array_set_clear_func(candidates, clear_candidate);
    for (guint i = 0; i < chart->rows->len; i++) {
        /* A plan's rows come first. */
        const Row *row =
            chart_row(chart, (i + timeline_row_count(chart->timeline)) % chart->rows->len);
        g_autofree char *name = chart_row_name(chart, row);
        const bool is_pinned = g_hash_table_contains(pinned, name);
        if (g_hash_table_contains(hidden, name) ||
            (filter && !is_pinned && !pattern_matches(filter, text_of(name), scratch)))
            continue;
        g_autofree char *folded = view->sort == SORT_NAME ? g_utf8_casefold(name, -1) : NULL;
        const Candidate candidate = {
            .row = row,
            .collation_key = folded ? g_utf8_collate_key_for_filename(folded, -1) : NULL,
            .rank = rank_of(chart, row, GPOINTER_TO_UINT(g_hash_table_lookup(order, name))),
            .pinned = is_pinned,
            .group = is_pinned ? NULL : g_hash_table_lookup(groups, name),
        };
        g_array_append_val(candidates, candidate);
    }
    g_array_sort(candidates, compare_candidates);
    return candidates;
}

static void add_band(Chart *chart, Band band)
{
    band.first = chart->shown->len;
    g_array_append_val(chart->bands, band);
}

static void add_row(Chart *chart, const Candidate *candidate)
{
    const bool squeezed = candidate->group && candidate->group->collapsed;
    if (!squeezed)
        add_band(chart, (Band){.pinned = candidate->pinned});
    RowLayout *layout = row_layout(chart, candidate->row);
    *layout = (RowLayout){.shown = true,
                          .pinned = candidate->pinned,
                          .squeezed = squeezed,
                          .grouped = candidate->group != NULL,
                          .place = chart->shown->len,
                          .visible_depth = layout->visible_depth};
    g_ptr_array_add(chart->shown, (void *)candidate->row);
    g_array_index(chart->bands, Band, chart->bands->len - 1).count++;
}

void arrange_rows(Chart *chart)
{
    g_array_set_size(chart->bands, 0);
    g_ptr_array_set_size(chart->shown, 0);
    for (guint i = 0; i < chart->rows->len; i++)
        g_array_index(chart->rows, RowLayout, i).shown = false;
    if (chart->slots)
        arrange_in_slots(chart);
    if (chart->slots || !chart->scene)
        return;
    g_autoptr(GArray) candidates = sorted_candidates(chart);
    if (candidates->len == 0)
        return;
    const Candidate *end = &g_array_index(candidates, Candidate, candidates->len);
    for (const Candidate *candidate = end - candidates->len; candidate < end; candidate++) {
        if (row_layout(chart, candidate->row)->shown)
            continue;
        if (!candidate->group) {
            add_row(chart, candidate);
            continue;
        }
        /* A group goes where its first member would. */
        add_band(chart, (Band){.group = candidate->group});
        for (const Candidate *member = candidate; member < end; member++) {
            if (member->group == candidate->group)
                add_row(chart, member);
        }
    }
}
