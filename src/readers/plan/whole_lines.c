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
