#include "model/line_reader.h"

#include "base/error.h"

typedef struct {
    PageEntry entry; /* its line count is 0 while the slot is empty */
    char *bytes;
    uint32_t *line_starts; /* one more than there are lines */
} CachedPage;

struct LineReader {
    const LogText *text;
    CachedPage *current, *previous;
    guint size;
    CachedPage cache[];
};

LineReader *line_reader_new(const LogText *text, guint cached_pages)
{
    LineReader *reader = g_malloc0(sizeof(LineReader) + cached_pages * sizeof(CachedPage));
    reader->text = text;
    reader->size = cached_pages;
    reader->current = reader->previous = reader->cache;
    return reader;
}

void line_reader_free(LineReader *reader)
{
    for (guint i = 0; i < reader->size; i++) {
        g_free(reader->cache[i].bytes);
        g_free(reader->cache[i].line_starts);
    }
    g_free(reader);
}

static bool read_page(const LogText *text, const PageEntry *entry, CachedPage *cached)
{
    const Page *page = &entry->page;
    cached->entry.page.line_count = 0;
    cached->bytes = g_realloc(cached->bytes, page->length);
    if (!log_text_read_page(text, entry, cached->bytes))
        return false;

    cached->line_starts = g_renew(uint32_t, cached->line_starts, page->line_count + 1);
    uint32_t start = cached->line_starts[0] = 0;
    for (uint32_t i = 1; i <= page->line_count; i++) {
        const char *end = memchr(cached->bytes + start, '\n', page->length - start);
        start = end ? (uint32_t)(end - cached->bytes) + 1 : page->length;
        cached->line_starts[i] = start;
    }
    if (start == page->length)
        cached->entry = *entry;
    return start == page->length;
}

static bool holds(const CachedPage *cached, LineNumber line)
{
    return line - cached->entry.first_line < cached->entry.page.line_count;
}

/* Queued messages make the reading go to and fro between two pages, so the last two are at hand. */
static bool turn_to(LineReader *reader, LineNumber line, GError **error)
{
    CachedPage *cached = reader->previous;
    if (!holds(cached, line)) {
        const guint index = log_text_page_of(reader->text, line);
        const PageEntry *entry = log_text_page(reader->text, index);
        cached = &reader->cache[index % reader->size];
        if (!holds(cached, line) && !read_page(reader->text, entry, cached)) {
            g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FILE,
                        "%s has changed since it was read; open it again to see its text.",
                        log_text_source_name(reader->text, entry->first_place.source));
            return false;
        }
    }
    reader->previous = reader->current;
    reader->current = cached;
    return true;
}

bool line_reader_get_whole(LineReader *reader, LineNumber line, Text *result, GError **error)
{
    if (!holds(reader->current, line) && !turn_to(reader, line, error))
        return false;
    const CachedPage *cached = reader->current;
    const uint32_t *starts = &cached->line_starts[line - cached->entry.first_line];
    *result = (Text){cached->bytes + starts[0], starts[1] - starts[0]};
    return true;
}

bool line_reader_get(LineReader *reader, LineNumber line, Text *result, GError **error)
{
    if (!line_reader_get_whole(reader, line, result, error))
        return false;
    while (result->length > 0 &&
           (result->bytes[result->length - 1] == '\n' || result->bytes[result->length - 1] == '\r'))
        result->length--;
    return true;
}

SourceId line_reader_source(const LineReader *reader)
{
    return reader->current->entry.first_place.source;
}
