#include "draw/scene.h"

#include "query/token_query.h"

enum { DELIVERIES_PER_UPDATE = 200000 };

static GPtrArray *matches_array(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)matches_unref);
}

Scene *scene_new(const Run *run, const Timeline *timeline)
{
    const Scene scene = {
        .run = run, .whole = timeline, .view = view_new(NULL, NULL), .coloured = matches_array()};
    return g_memdup2(&scene, sizeof scene);
}

void scene_free(Scene *scene)
{
    g_clear_pointer(&scene->filtered, timeline_free);
    g_clear_pointer(&scene->hidden, matches_unref);
    g_ptr_array_unref(scene->coloured);
    view_free(scene->view);
    g_free(scene);
}

static Matches *compile(const Run *run, const char *query, GError **error)
{
    Matches *matches = matches_new(run, query, NULL, error);
    if (!matches)
        g_prefix_error(error, "In the query \"%s\": ", query);
    return matches;
}

/* Leaves `hidden` NULL if the view hides no message. */
static bool compile_hiding(const Run *run, const View *view, Matches **hidden, GError **error)
{
    if (!view->hidden_queries[0] && !view->hidden_messages[0])
        return true;
    g_autoptr(GString) any = g_string_new("id<0");
    for (char **query = view->hidden_queries; *query; query++) {
        g_autoptr(Matches) alone = compile(run, *query, error);
        if (!alone)
            return false;
        if ((*query)[strspn(*query, " \t\r\n")] && query_subject(*query) != SUBJECT_TOKENS)
            g_string_append_printf(any, " or (%s )", *query);
    }
    *hidden = compile(run, any->str, error);
    if (*hidden)
        matches_add_names(*hidden, (const char *const *)view->hidden_messages);
    return *hidden != NULL;
}

static bool same_list(GStrv a, GStrv b)
{
    return g_strv_equal((const char *const *)a, (const char *const *)b);
}

static const char *rule_query(const View *view, guint index)
{
    return index < view->rules->len ? g_array_index(view->rules, ColourRule, index).query : NULL;
}

bool scene_set_view(Scene *scene, View *view, GError **error)
{
    g_autoptr(View) unused = view;
    g_autoptr(GPtrArray) coloured = matches_array();
    for (guint i = 0; i < view->rules->len; i++) {
        Matches *matches = g_strcmp0(rule_query(view, i), rule_query(scene->view, i)) == 0
                               ? matches_ref(scene->coloured->pdata[i])
                               : compile(scene->run, rule_query(view, i), error);
        if (!matches)
            return false;
        g_ptr_array_add(coloured, matches);
    }
    if (!same_list(view->hidden_queries, scene->view->hidden_queries) ||
        !same_list(view->hidden_messages, scene->view->hidden_messages)) {
        Matches *hidden = NULL;
        if (!compile_hiding(scene->run, view, &hidden, error))
            return false;
        g_clear_pointer(&scene->filtered, timeline_free);
        g_clear_pointer(&scene->hidden, matches_unref);
        scene->hidden = hidden;
        scene->filtered = hidden ? timeline_new(scene->run, matches_set(hidden)) : NULL;
        scene->is_behind = hidden != NULL;
        scene->changes_of_mind = scene->hidden_count = 0;
    }
    g_ptr_array_unref(scene->coloured);
    scene->coloured = g_steal_pointer(&coloured);
    view_free(scene->view);
    scene->view = g_steal_pointer(&unused);
    return true;
}

static bool catch_up(Scene *scene, Freshness freshness)
{
    for (guint i = 0; i < scene->coloured->len; i++) {
        if (matches_update(scene->coloured->pdata[i]))
            return true;
    }
    if (!scene->hidden)
        return false;
    if (matches_update(scene->hidden))
        return true;
    if (scene->changes_of_mind != matches_changes_of_mind(scene->hidden))
        timeline_mark_provisional(scene->filtered);
    scene->changes_of_mind = matches_changes_of_mind(scene->hidden);
    return timeline_update(scene->filtered, freshness, DELIVERIES_PER_UPDATE);
}

bool scene_update(Scene *scene, Freshness freshness)
{
    const bool has_more = catch_up(scene, freshness);
    scene->is_behind = has_more && scene->filtered;
    scene->hidden_count = scene->hidden ? matches_count(scene->hidden) : 0;
    return has_more;
}

Colour scene_colour(const Scene *scene, DeliveryId id)
{
    for (guint i = 0; i < scene->coloured->len; i++) {
        if (bitset_has(matches_set(scene->coloured->pdata[i]), id))
            return g_array_index(scene->view->rules, ColourRule, i).colour;
    }
    return scene->view->colour_by_name
               ? colour_for_name(run_text(scene->run, run_route(scene->run, id)->name))
               : COLOUR_UNSET;
}
