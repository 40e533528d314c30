/* How the user has arranged a chart. It names modules and messages, so it fits any run of the same
 * system. docs/window.md has the file format. */
#pragma once

#include "draw/palette.h"

enum { VIEW_FORMAT = 1 };

typedef enum { SORT_FLOW, SORT_NAME, SORT_LOAD, SORT_WAIT, SORT_CUSTOM } RowSort;

typedef struct {
    char *title;
    bool collapsed;
    GStrv modules;
} RowGroup;

typedef struct {
    char *query;
    Colour colour;
} ColourRule;

typedef struct {
    Nanos position;
    char *note;
} Bookmark;

typedef struct {
    char *message;
    GStrv names;
} FieldNames;

typedef struct {
    RowSort sort;
    char *row_filter; /* empty for none */
    GStrv order, hidden_modules, pinned;
    GStrv hidden_messages, hidden_queries;
    bool colour_by_name;
    Colour status_colours[STATUS_COUNT +
                          1]; /* the last is the queue's; COLOUR_UNSET for the theme's */
    GArray *groups, *rules, *marks, *fields;
} View;

#define COLOUR_UNSET UINT32_MAX

/* `file` may be NULL for the plain view. */
View *view_new(GKeyFile *file, GError **error);
void view_free(View *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(View, view_free)

void view_name_fields(const View *view, Run *run);

/* The name of a status in a view file; "queued" for STATUS_COUNT. */
const char *status_name(unsigned status);
