#include "readers/plan/whole_lines.h"

Text whole_lines_take(Text *lines)
{
    return text_trimmed(text_take_line(lines));
}

void whole_lines_scan(GString *lines, GByteArray *records)
{
    g_byte_array_set_size(records, 0);
    for (Text rest = text_of_string(lines); rest.length > 0;) {
        const Text line = whole_lines_take(&rest);
        g_byte_array_append(records, (const guint8 *)&line, sizeof line);
    }
}

void whole_lines_link(void *linker, const GByteArray *records, LineNumber first_line,
                      LineLinker *link_line)
{
    const Text *lines = (const Text *)(const void *)records->data;
    for (LineNumber i = 0; i < records->len / sizeof(Text); i++) {
        if (lines[i].length > 0)
            link_line(linker, lines[i], first_line + i);
    }
}

static const GRegex *compile(LinePattern *pattern)
{
    static GMutex lock;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    (void)locked;
    if (!pattern->compiled)
        pattern->compiled = g_regex_new(pattern->source, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    return pattern->compiled;
}

bool line_pattern_match(LinePattern *pattern, Text line, Text *groups, int count)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match_full(compile(pattern), line.bytes, (gssize)line.length, 0, 0, &match, NULL))
        return false;
    for (int i = 0; i < count; i++) {
        int start = -1;
        int end = -1;
        const bool took_part = g_match_info_fetch_pos(match, i + 1, &start, &end) && start >= 0;
        groups[i] = took_part ? (Text){line.bytes + start, (size_t)(end - start)} : text_of("");
    }
    return true;
}
