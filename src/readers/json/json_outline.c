#include "readers/json/json_outline.h"

#include "base/text_prefix.h"

#include <yajl/yajl_parse.h>

enum { PIECE_LIMIT = 64 * 1024, SHOWN_LIMIT = 1000 };

struct JsonOutline {
    yajl_handle yajl; /* NULL at the start and after damage */
    GString *piece;   /* a line, or a part of a long one */
    bool begins_line;
};

JsonOutline *json_outline_new(void)
{
    const JsonOutline outline = {.piece = g_string_new(NULL), .begins_line = true};
    return g_memdup2(&outline, sizeof outline);
}

void json_outline_free(JsonOutline *outline)
{
    g_clear_pointer(&outline->yajl, yajl_free);
    g_string_free(outline->piece, TRUE);
    g_free(outline);
}

static bool parse(JsonOutline *outline, Text piece)
{
    if (!outline->yajl) {
        outline->yajl = yajl_alloc(NULL, NULL, NULL);
        yajl_config(outline->yajl, yajl_allow_multiple_values, 1);
        yajl_config(outline->yajl, yajl_dont_validate_strings, 1);
    }
    if (yajl_parse(outline->yajl, (const unsigned char *)piece.bytes, piece.length) !=
        yajl_status_ok)
        g_clear_pointer(&outline->yajl, yajl_free);
    return outline->yajl != NULL;
}

static void report(Text text, GString *lines)
{
    g_string_append(lines, JSON_DAMAGE_MARK);
    text_append(lines, text_prefix(text_trimmed(text), SHOWN_LIMIT));
    g_string_append_c(lines, '\n');
}

/* After damage, a line that is indented or closes a bracket is the rest of the same document. */
static void check_piece(JsonOutline *outline, GString *lines)
{
    const Text piece = text_without_mark(text_of_string(outline->piece));
    const bool goes_on = outline->yajl != NULL;
    const bool may_begin = outline->begins_line && !strchr(" \t\r\n}]", *piece.bytes);
    /* If the line is sound by itself, it is the one before that was cut off. */
    if ((goes_on || may_begin) && !parse(outline, piece))
        report(goes_on && may_begin && parse(outline, piece) ? text_of("") : piece, lines);
    g_string_truncate(outline->piece, 0);
}

void json_outline_add(JsonOutline *outline, char byte, GString *lines)
{
    if (byte != '\0')
        g_string_append_c(outline->piece, byte);
    if (byte == '\n' || outline->piece->len == PIECE_LIMIT) {
        check_piece(outline, lines);
        outline->begins_line = byte == '\n';
    }
}

void json_outline_excuse(JsonOutline *outline)
{
    g_clear_pointer(&outline->yajl, yajl_free);
    g_string_truncate(outline->piece, 0);
    outline->begins_line = false;
}

void json_outline_end(JsonOutline *outline, GString *lines)
{
    check_piece(outline, lines);
    if (outline->yajl && yajl_complete_parse(outline->yajl) != yajl_status_ok)
        report(text_of(""), lines);
    json_outline_excuse(outline);
    outline->begins_line = true;
}
