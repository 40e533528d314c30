/* A run's warnings. A few mistakes each get their own; a flood of unreadable lines gets one. */
#include "model/run.h"

#include <inttypes.h>

enum { LISTED_MISTAKES = 20 };

void run_note_unread(Run *run, SourceId source, LineNumber first_line, uint32_t count)
{
    Source *file = run_source(run, source);
    if (file->unread_lines == 0)
        file->first_unread_line = first_line;
    file->unread_lines += count;
    file->last_unread_line = first_line + count - 1;
}

/* Returns the sentence within the warning. */
G_GNUC_PRINTF(3, 0)
static const char *add_warning(Run *run, LineNumber line, const char *format, va_list arguments)
{
    const FilePlace place = log_text_place(run->text, line);
    GString *warning = g_string_new(NULL);
    g_string_printf(warning, "%s:%" PRIu32 ": ", log_text_source_name(run->text, place.source),
                    place.line);
    const size_t start = warning->len;
    g_string_append_vprintf(warning, format, arguments);
    char *text = g_string_free(warning, FALSE);
    g_ptr_array_add(run->warnings, text);
    return text + start;
}

void run_warn(Run *run, LineNumber line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_warning(run, line, format, arguments);
    va_end(arguments);
}

static void list_last_warning(Run *run, ListedMistake mistake)
{
    mistake.warning = run->warnings->pdata[run->warnings->len - 1];
    g_array_append_val(run->listed_mistakes, mistake);
}

G_GNUC_PRINTF(4, 0)
static void add_mistake(Run *run, LineNumber line, bool is_unread, const char *format,
                        va_list arguments)
{
    const GArray *listed = run->listed_mistakes;
    run->mistakes++;
    if (listed->len < LISTED_MISTAKES) {
        run_source(run, log_text_place(run->text, line).source)->explained_lines += is_unread;
        list_last_warning(run,
                          (ListedMistake){.line = line,
                                          .is_unread = is_unread,
                                          .reason = add_warning(run, line, format, arguments)});
    } else if (listed->len == LISTED_MISTAKES) {
        run_warn(run, line, "Further mistakes, from this line on, are not listed.");
        list_last_warning(run, (ListedMistake){.line = line, .is_unread = is_unread});
    } else {
        g_array_index(listed, ListedMistake, LISTED_MISTAKES).is_unread &= is_unread;
    }
}

void run_warn_of_mistake(Run *run, LineNumber line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_mistake(run, line, false, format, arguments);
    va_end(arguments);
}

void run_reject_line(Run *run, LineNumber line, const char *format, ...)
{
    run_note_unread(run, log_text_place(run->text, line).source, line, 1);
    va_list arguments;
    va_start(arguments, format);
    add_mistake(run, line, true, format, arguments);
    va_end(arguments);
}

/* Takes back the warnings of the source's single lines. Returns the reason for the first, or NULL.
 */
static char *withdraw_rejections(Run *run, SourceId id)
{
    Source *source = run_source(run, id);
    char *first_reason = NULL;
    for (guint i = run->listed_mistakes->len; i-- > 0;) {
        const ListedMistake mistake = g_array_index(run->listed_mistakes, ListedMistake, i);
        guint index = 0;
        g_ptr_array_find(run->warnings, mistake.warning, &index);
        if (!mistake.is_unread || index < run->told_warnings ||
            log_text_place(run->text, mistake.line).source != id)
            continue;
        if (mistake.line == source->first_unread_line && !first_reason)
            first_reason = g_strdup(mistake.reason);
        source->explained_lines -= mistake.reason != NULL;
        g_ptr_array_remove_index(run->warnings, index);
        g_array_remove_index(run->listed_mistakes, i);
    }
    return first_reason;
}

bool run_is_flooded(const Run *run, SourceId source)
{
    return run_source(run, source)->unread_lines > LISTED_MISTAKES;
}

void run_warn_of_unread_lines(Run *run, SourceId id)
{
    Source *source = run_source(run, id);
    g_autofree char *reason = run_is_flooded(run, id) ? withdraw_rejections(run, id) : NULL;
    if (source->unread_lines == source->explained_lines ||
        source->unread_lines == source->counted_lines)
        return;
    source->counted_lines = source->unread_lines;
    if (source->unread_lines == 1)
        run_warn(run, source->first_unread_line, "This line could not be read.");
    else
        run_warn(
            run, source->first_unread_line, "%s lines could not be read; this is the first.%s%s",
            count_as_caption(source->unread_lines).text, reason ? " " : "", reason ? reason : "");
}
