#include "model/log_text.h"

#include "base/bisect.h"
#include "base/error.h"
#include "base/overwriting.h"

#include <unistd.h>

enum { FINGERPRINT_BYTES = 128 };

typedef struct {
    char *name, *guard;
    int descriptor;
    uint32_t line_count;
    GString *lead;
    PageRemaker *remake; /* NULL if the file holds the lines as they are */
} File;

struct LogText {
    GArray *files;
    GArray *index;
    LineNumber line_count;
};

static uint32_t page_fingerprint(Text lines)
{
    const size_t sample = MIN(lines.length, FINGERPRINT_BYTES);
    return (uint32_t)(text_hash((Text){lines.bytes, sample}) +
                      text_hash(text_skip(lines, lines.length - sample)));
}

Page page_describe(Text lines, uint64_t offset)
{
    const bool unterminated = lines.length > 0 && lines.bytes[lines.length - 1] != '\n';
    return (Page){offset, (uint32_t)lines.length, (uint32_t)text_count(lines, '\n') + unterminated,
                  .fingerprint = page_fingerprint(lines)};
}

LogText *log_text_new(void)
{
    LogText *text = g_new0(LogText, 1);
    text->files = g_array_new(FALSE, FALSE, sizeof(File));
    text->index = g_array_new(FALSE, FALSE, sizeof(PageEntry));
    return text;
}

static File *file_of(const LogText *text, SourceId source)
{
    return &g_array_index(text->files, File, source);
}

void log_text_free(LogText *text)
{
    for (SourceId source = 0; source < text->files->len; source++) {
        g_free(file_of(text, source)->name);
        input_unguard(file_of(text, source)->guard);
        g_string_free(file_of(text, source)->lead, TRUE);
        close(file_of(text, source)->descriptor);
    }
    g_array_unref(text->files);
    g_array_unref(text->index);
    g_free(text);
}

SourceId log_text_add_source(LogText *text, const char *name, int descriptor)
{
    const File file = {.name = g_strdup(name),
                       .guard = input_guard(name),
                       .descriptor = descriptor,
                       .lead = g_string_new(NULL)};
    g_array_append_val(text->files, file);
    return text->files->len - 1;
}

void log_text_set_lead(LogText *text, SourceId source, Text lead)
{
    text_append(g_string_truncate(file_of(text, source)->lead, 0), lead);
}

void log_text_set_remaker(LogText *text, SourceId source, PageRemaker *remake)
{
    file_of(text, source)->remake = remake;
}

void log_text_add_page(LogText *text, SourceId source, Page page)
{
    File *file = file_of(text, source);
    const PageEntry entry = {page, text->line_count + 1, {source, file->line_count + 1}};
    g_array_append_val(text->index, entry);
    file->line_count += page.line_count;
    text->line_count += page.line_count;
}

const char *log_text_source_name(const LogText *text, SourceId source)
{
    return file_of(text, source)->name;
}

LineNumber log_text_line_count(const LogText *text)
{
    return text->line_count;
}

guint log_text_page_of(const LogText *text, LineNumber line)
{
    g_assert(line >= 1 && line <= text->line_count);
    guint after = 1;
    BISECT(after, text->index->len, middle,
           g_array_index(text->index, PageEntry, middle).first_line <= line);
    return after - 1;
}

FilePlace log_text_place(const LogText *text, LineNumber line)
{
    const PageEntry *entry = &g_array_index(text->index, PageEntry, log_text_page_of(text, line));
    return (FilePlace){entry->first_place.source,
                       entry->first_place.line + (line - entry->first_line)};
}

static LineNumber line_at(const LogText *text, FilePlace place)
{
    for (guint i = 0; i < text->index->len; i++) {
        const PageEntry *entry = log_text_page(text, i);
        const uint32_t offset = place.line - entry->first_place.line;
        if (entry->first_place.source == place.source && offset < entry->page.line_count)
            return entry->first_line + offset;
    }
    return LINE_NONE;
}

LineNumber log_text_find_line(const LogText *text, const char *place, GError **error)
{
    const char *colon = strrchr(place, ':');
    g_autofree char *wanted = colon ? g_strndup(place, (gsize)(colon - place)) : NULL;
    guint64 number = 0;
    g_ascii_string_to_unsigned(colon ? colon + 1 : place, 10, 1, LINE_LIMIT, &number, NULL);
    for (SourceId source = 0; number > 0 && source < text->files->len; source++) {
        const File *file = file_of(text, source);
        g_autofree char *file_name = g_path_get_basename(file->name);
        if (number <= file->line_count &&
            (!wanted || g_str_equal(wanted, file->name) || g_str_equal(wanted, file_name)))
            return line_at(text, (FilePlace){source, (uint32_t)number});
    }
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE, "There is no line %s.", place);
    return LINE_NONE;
}

const PageEntry *log_text_page(const LogText *text, guint index)
{
    return &g_array_index(text->index, PageEntry, index);
}

bool log_text_read_page(const LogText *text, const PageEntry *entry, char *bytes)
{
    const File *file = file_of(text, entry->first_place.source);
    const Page *page = &entry->page;
    const size_t lead = entry->first_place.line == 1 ? file->lead->len : 0;
    memcpy(bytes, file->lead->str, lead);
    const bool read = file->remake ? file->remake(file->descriptor, page, bytes)
                                   : pread(file->descriptor, bytes + lead, page->length - lead,
                                           (off_t)page->offset) == (ssize_t)(page->length - lead);
    return read && page_fingerprint((Text){bytes, page->length}) == page->fingerprint;
}
