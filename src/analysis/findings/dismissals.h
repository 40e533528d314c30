/* The findings that a user has dismissed for good, by key, and the file that keeps them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Dismissals Dismissals;

/* A file that does not exist holds none. */
Dismissals *dismissals_open(const char *path, GError **error);
void dismissals_free(Dismissals *dismissals);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dismissals, dismissals_free)

bool dismissals_hold(const Dismissals *dismissals, const char *key);

/* Dismisses with a note for whoever reads the file, or restores if `note` is NULL. The file is read
 * again first, since another window may have changed it. */
bool dismissals_set(Dismissals *dismissals, const char *key, const char *note, GError **error);
