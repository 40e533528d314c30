/* The names of a rotated log's pieces: run.log.2.gz, run.log.1, run.log, or run.log-20270102. */
#pragma once

#include <glib.h>

/* An array with an array of borrowed paths for each log, its oldest piece first. */
GPtrArray *rotation_group(const char *const *paths);
