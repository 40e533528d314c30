#include "base/files.h"

#include "base/error.h"

bool file_replace(const char *path, Text contents, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (g_file_set_contents(path, contents.bytes, (gssize)contents.length, &cause))
        return true;
    /* GLib's message names its temporary file; only the reason at its end concerns the user. */
    const char *reason = g_strrstr(cause->message, ": ");
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FILE, "Cannot write %s: %s.", path,
                reason ? reason + 2 : cause->message);
    return false;
}
