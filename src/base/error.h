/* Errors in what a user gave us. The message is a sentence that can be shown as it is. */
#pragma once

#include <glib.h>

#define RUNVIEW_ERROR g_quark_from_static_string("runview-error")

typedef enum {
    RUNVIEW_ERROR_FILE,
    RUNVIEW_ERROR_FORMAT,
    RUNVIEW_ERROR_LIMIT,
    RUNVIEW_ERROR_USAGE,
    RUNVIEW_ERROR_POINTED, /* printable already, with further lines that point at the mistake */
} RunviewError;
