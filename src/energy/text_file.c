#include "energy/text_file.h"

#include "base/error.h"
#include "base/files.h"

#include <errno.h>

static bool take_lines(FILE *file, const char *path, LineTaker *take, void *data, GError **error)
{
    g_autofree char *line = NULL;
    size_t room = 0;
    ssize_t length = 0;
    for (size_t number = 1; (length = getline(&line, &room, file)) > 0; number++) {
        const Text text = {line, (size_t)length};
        if (number == 1 && !file_check_form(path, text, error))
            return false;
        while (length > 0 && (line[length - 1] == '\n' || line[length - 1] == '\r'))
            line[--length] = '\0';
        const char *trouble = take(data, line + (text.length - text_without_mark(text).length));
        if (trouble) {
            g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FORMAT, "%s:%zu: %s.", path, number,
                        trouble);
            return false;
        }
    }
    return true;
}

bool text_file_read(const char *path, LineTaker *take, void *data, GError **error)
{
    FILE *file = fopen(path, "re");
    const bool taken = file && take_lines(file, path, take, data, error);
    const bool failed = !file || (taken && ferror(file));
    if (failed)
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FILE, "Cannot read %s: %s.", path,
                    g_strerror(errno));
    if (file)
        fclose(file);
    return taken && !failed;
}
