#include "readers/reader.h"

#include "base/error.h"
#include "base/files.h"
#include "readers/ros2/recordings.h"

#define READER(reader) extern const Reader reader;
#include "readers/reader_table.h"
#undef READER

static const Reader *const readers[] = {
#define READER(reader) &(reader),
#include "readers/reader_table.h"
#undef READER
};

static char *list_readers(void)
{
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++)
        g_string_append_printf(list, "%s%s (%s)", i > 0 ? ", " : "", readers[i]->name,
                               readers[i]->title);
    return g_string_free(list, FALSE);
}

const Reader *reader_named(const char *name, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++) {
        if (g_ascii_strcasecmp(readers[i]->name, name) == 0)
            return readers[i];
    }
    g_autofree char *known = list_readers();
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                "There is no reader named \"%s\"; the readers are: %s.", name, known);
    return NULL;
}

static bool recognises(const Reader *reader, Text head, size_t unfinished, bool after_banner)
{
    Text shown = {head.bytes, head.length - (reader->transcoder ? 0 : unfinished)};
    if (after_banner)
        shown = reader->skip_banner ? reader->skip_banner(shown) : text_of("");
    return shown.length > 0 && reader->recognise && reader->recognise(shown);
}

const Reader *reader_recognising(Text head, size_t unfinished)
{
    /* A bag may hold text that looks like any format. */
    if (ros_advice_on_file(head))
        return NULL;
    for (int after_banner = false; after_banner <= true; after_banner++) {
        for (size_t i = 0; i < G_N_ELEMENTS(readers); i++) {
            if (recognises(readers[i], head, unfinished, after_banner))
                return readers[i];
        }
    }
    return NULL;
}

const Reader *reader_of_folder(const char *path, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++) {
        if (readers[i]->recognise_folder && readers[i]->recognise_folder(path))
            return readers[i];
    }
    const char *advice = ros_advice_on_folder(path);
    if (advice)
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FORMAT, "%s %s", path, advice);
    else
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FILE,
                    "Cannot open %s: it is a folder, and holds no ROS 2 trace.", path);
    return NULL;
}

void reader_explain_refusal(const char *name, Text head, GError **error)
{
    g_autofree char *known = list_readers();
    const char *advice = ros_advice_on_file(head);
    for (size_t i = 0; !advice && i < G_N_ELEMENTS(readers); i++)
        advice = readers[i]->advise ? readers[i]->advise(head) : NULL;
    if (advice)
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FORMAT, "%s %s", name, advice);
    else if (file_check_form(name, head, error))
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FORMAT,
                    "%s is not a log in a format that runview reads%s: %s; "
                    "describe other text with --pattern, or name one of these with --reader.",
                    name, head.length >= RECOGNITION_LIMIT ? ", to judge by its first MiB" : "",
                    known);
}

Text reader_skip_to(Text head, const char *mark)
{
    const char *found = memmem(head.bytes, head.length, mark, strlen(mark));
    const char *newline = found ? memrchr(head.bytes, '\n', (size_t)(found - head.bytes)) : NULL;
    return newline ? text_skip(head, (size_t)(newline - head.bytes) + 1) : text_of("");
}

/* A reader that takes lines gets the whole block as its one record. */
void reader_scan(const Reader *reader, GString *lines, GByteArray *records)
{
    const Text block = text_of_string(lines);
    if (reader->scan)
        reader->scan(lines, records);
    else
        g_byte_array_append(g_byte_array_set_size(records, 0), (const guint8 *)&block,
                            sizeof block);
}

Text reader_unscanned_lines(const GByteArray *records)
{
    return *(const Text *)(const void *)records->data;
}

Text reader_first_line(const GByteArray *records)
{
    Text lines = reader_unscanned_lines(records);
    return text_take_line(&lines);
}

void reader_link_lines(void *linker, const GByteArray *records, LineNumber first_line,
                       void (*link_line)(void *linker, Text line, LineNumber number))
{
    for (Text rest = reader_unscanned_lines(records); rest.length > 0;)
        link_line(linker, text_take_line(&rest), first_line++);
}

void reader_link(const Reader *reader, void *linker, const GByteArray *records,
                 LineNumber first_line)
{
    if (reader->link)
        reader->link(linker, records, first_line);
    else
        reader_link_lines(linker, records, first_line, reader->link_line);
}
