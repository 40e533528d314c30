/* A view applied to a run: which deliveries are left to show, and which rule colours each. */
#pragma once

#include "analysis/timeline.h"
#include "draw/view.h"
#include "query/matches.h"

typedef struct {
    const Run *run;
    const Timeline *whole;
    View *view;
    Matches *hidden;       /* NULL if no message is hidden */
    Timeline *filtered;    /* likewise */
    bool is_behind;        /* `filtered` does not hold all that it will yet */
    uint32_t hidden_count; /* as of the last update */
    uint32_t changes_of_mind;
    GPtrArray *coloured; /* Matches for each of the view's rules */
} Scene;

/* Borrows the run and its timeline, and starts with the plain view. */
Scene *scene_new(const Run *run, const Timeline *timeline);
void scene_free(Scene *scene);

/* Takes over the view. If one of its queries is wrong, the scene stays as it was. */
bool scene_set_view(Scene *scene, View *view, GError **error);

/* Works for some milliseconds, and returns whether there is more to do. */
bool scene_update(Scene *scene, Freshness freshness);

static inline const Timeline *scene_timeline(const Scene *scene)
{
    return scene->filtered ? scene->filtered : scene->whole;
}

static inline bool scene_hides(const Scene *scene, DeliveryId id)
{
    return scene->hidden && bitset_has(matches_set(scene->hidden), id);
}

/* The colour that the view gives an ordinary delivery, or COLOUR_UNSET. */
Colour scene_colour(const Scene *scene, DeliveryId id);
