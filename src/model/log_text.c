#include "model/log_text.h"

#include "base/error.h"

#include <unistd.h>

enum { CACHED_PAGES = 256, FINGERPRINT_BYTES = 128 };

typedef struct {
    char *name;
    int descriptor;
    uint32_t line_count;
} File;

typedef struct {
    Page page;
    LineNumber first_line;
    FilePlace first_place;
} IndexEntry;

typedef struct {
    LineNumber first_line; /* LINE_NONE while the slot is empty */
    char *bytes;
    uint32_t *line_starts; /* one more than there are lines */
} CachedPage;

struct LogText {
    GArray *files;
    GArray *index;
    LineNumber line_count;
    CachedPage cache[CACHED_PAGES];
};

Page page_describe(Text lines, uint64_t offset)
{
    const size_t sample = MIN(lines.length, FINGERPRINT_BYTES);
    const bool unterminated = lines.length > 0 && lines.bytes[lines.length - 1] != '\n';
    return (Page){
        .offset = offset,
        .length = (uint32_t)lines.length,
        .line_count = (uint32_t)text_count(lines, '\n') + unterminated,
        .fingerprint = (uint32_t)(text_hash((Text){lines.bytes, sample}) +
                                  text_hash(text_skip(lines, lines.length - sample))),
    };
}

LogText *log_text_new(void)
{
    LogText *text = g_new0(LogText, 1);
    text->files = g_array_new(FALSE, FALSE, sizeof(File));
    text->index = g_array_new(FALSE, FALSE, sizeof(IndexEntry));
    return text;
}

static File *file_of(const LogText *text, SourceId source)
{
    return &g_array_index(text->files, File, source);
}

static void clear_cached_page(CachedPage *cached)
{
    g_free(cached->bytes);
    g_free(cached->line_starts);
    *cached = (CachedPage){0};
}

void log_text_free(LogText *text)
{
    for (SourceId source = 0; source < text->files->len; source++) {
        g_free(file_of(text, source)->name);
        close(file_of(text, source)->descriptor);
    }
    for (size_t i = 0; i < CACHED_PAGES; i++)
        clear_cached_page(&text->cache[i]);
    g_array_unref(text->files);
    g_array_unref(text->index);
    g_free(text);
}

SourceId log_text_add_source(LogText *text, const char *name, int descriptor)
{
    const File file = {.name = g_strdup(name), .descriptor = descriptor};
    g_array_append_val(text->files, file);
    return text->files->len - 1;
}

void log_text_add_page(LogText *text, SourceId source, Page page)
{
    File *file = file_of(text, source);
    const IndexEntry entry = {page, text->line_count + 1, {source, file->line_count + 1}};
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

static guint page_of_line(const LogText *text, LineNumber line)
{
    g_assert(line >= 1 && line <= text->line_count);
    guint low = 0;
    for (guint high = text->index->len; high - low > 1;) {
        const guint middle = low + (high - low) / 2;
        if (g_array_index(text->index, IndexEntry, middle).first_line <= line)
            low = middle;
        else
            high = middle;
    }
    return low;
}

FilePlace log_text_place(const LogText *text, LineNumber line)
{
    const IndexEntry *entry = &g_array_index(text->index, IndexEntry, page_of_line(text, line));
    return (FilePlace){entry->first_place.source,
                       entry->first_place.line + (line - entry->first_line)};
}

static bool read_page(const File *file, const IndexEntry *entry, CachedPage *cached)
{
    const Page *page = &entry->page;
    clear_cached_page(cached);
    cached->bytes = g_malloc(page->length);
    if (pread(file->descriptor, cached->bytes, page->length, (off_t)page->offset) !=
        (ssize_t)page->length)
        return false;
    const Page found = page_describe((Text){cached->bytes, page->length}, page->offset);
    if (found.line_count != page->line_count || found.fingerprint != page->fingerprint)
        return false;

    cached->line_starts = g_new0(uint32_t, page->line_count + 1);
    uint32_t start = 0;
    for (uint32_t i = 1; i <= page->line_count; i++) {
        const char *end = memchr(cached->bytes + start, '\n', page->length - start);
        start = end ? (uint32_t)(end - cached->bytes) + 1 : page->length;
        cached->line_starts[i] = start;
    }
    cached->first_line = entry->first_line;
    return true;
}

bool log_text_line(LogText *text, LineNumber line, Text *result, GError **error)
{
    const guint page = page_of_line(text, line);
    const IndexEntry *entry = &g_array_index(text->index, IndexEntry, page);
    const File *file = file_of(text, entry->first_place.source);
    CachedPage *cached = &text->cache[page % CACHED_PAGES];
    if (cached->first_line != entry->first_line && !read_page(file, entry, cached)) {
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FILE,
                    "%s has changed since it was read; open it again to see its text.", file->name);
        return false;
    }
    const uint32_t *starts = &cached->line_starts[line - entry->first_line];
    *result = (Text){cached->bytes + starts[0], starts[1] - starts[0]};
    while (result->length > 0 &&
           (result->bytes[result->length - 1] == '\n' || result->bytes[result->length - 1] == '\r'))
        result->length--;
    return true;
}
