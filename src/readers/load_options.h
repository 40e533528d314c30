/* How logs are to be loaded. The command line and Tcl set the options by the same names. */
#pragma once

#include "readers/time_range.h"

/* A zeroed struct holds the defaults. */
typedef struct {
    const char *reader; /* NULL to recognise the format from the content */
    bool housekeeping;  /* keep the middleware's own messages */
    bool follow;
    double replay_speed; /* 0 for no replay */
    TimeRange range;     /* keep only what was sent in it */
    Nanos last;          /* keep only this much before the end; 0 for all */
    const char *pattern; /* interned; NULL unless the user describes the records */
    GHashTable *offsets; /* a log's path or file name to the Nanos added to its times */
} LoadOptions;

void load_options_clear(LoadOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LoadOptions, load_options_clear)

/* `name` is all, follow (neither has a value), reader, pattern, from, to, last, replay or offset.
 */
bool load_options_set(LoadOptions *options, const char *name, const char *value, GError **error);

/* NULL if none was set for the log. */
const Nanos *load_options_offset(const LoadOptions *options, const char *path);
