#include "input/line_splitter.h"

#include "base/error.h"

void line_splitter_init(LineSplitter *splitter)
{
    *splitter = (LineSplitter){.partial = g_string_new(NULL)};
}

void line_splitter_clear(LineSplitter *splitter)
{
    g_string_free(splitter->partial, TRUE);
}

static Text skip_hole(LineSplitter *splitter, Text bytes)
{
    const size_t count = text_leading_nuls(bytes);
    splitter->offset += count;
    return text_skip(bytes, count);
}

static void hand_out(LineSplitter *splitter, Text more, GString *lines)
{
    const size_t start = lines->len;
    text_append(lines, text_of_string(splitter->partial));
    text_append(lines, more);
    g_string_truncate(splitter->partial, 0);
    splitter->offset += lines->len - start;

    const Text added = text_skip(text_of_string(lines), start);
    if (!splitter->begun)
        g_string_erase(lines, (gssize)start,
                       (gssize)(added.length - text_without_mark(added).length));
    splitter->begun = true;
}

/* A crash can leave NULs where the last writes should be. */
static void drop_padding(GString *last_line)
{
    size_t length = last_line->len;
    while (length > 0 && last_line->str[length - 1] == '\0')
        length--;
    g_string_truncate(last_line, length);
}

bool line_splitter_feed(LineSplitter *splitter, Text bytes, GString *lines, GError **error)
{
    if (bytes.length == 0) {
        drop_padding(splitter->partial);
        hand_out(splitter, bytes, lines);
        return true;
    }
    if (!splitter->begun && splitter->partial->len == 0)
        bytes = skip_hole(splitter, bytes);
    const char *last_newline = memrchr(bytes.bytes, '\n', bytes.length);
    if (last_newline) {
        const size_t whole = (size_t)(last_newline - bytes.bytes) + 1;
        hand_out(splitter, (Text){bytes.bytes, whole}, lines);
        bytes = text_skip(bytes, whole);
    }
    text_append(splitter->partial, bytes);
    if (splitter->partial->len > LINE_LENGTH_LIMIT) {
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_LIMIT,
                    "It has a line longer than the limit of %d MiB.", LINE_LENGTH_LIMIT >> 20);
        return false;
    }
    return true;
}

Text first_hole(Text lines)
{
    enum { LEAST_WITHIN_LINE = 64 }; /* fewer may be a payload's own */
    Text rest = lines;
    for (const char *nul; (nul = memchr(rest.bytes, '\0', rest.length));) {
        const size_t before = (size_t)(nul - lines.bytes);
        const size_t count = text_leading_nuls(text_skip(lines, before));
        rest = text_skip(lines, before + count);
        if (before == 0 || nul[-1] == '\n' ||
            (count >= LEAST_WITHIN_LINE && rest.length > 0 && !strchr("\r\n", *rest.bytes))) {
            const char *newline = memrchr(lines.bytes, '\n', before);
            const char *start = newline ? newline + 1 : lines.bytes;
            return (Text){start, (size_t)(rest.bytes - start)};
        }
    }
    return text_skip(lines, lines.length);
}
