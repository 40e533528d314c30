#include "readers/json/json_head.h"

static Text skip_blanks(Text text)
{
    while (text.length > 0 && json_is_blank(text.bytes[0]))
        text = text_skip(text, 1);
    return text;
}

bool json_begins_with_object(Text head)
{
    head = skip_blanks(text_without_mark(head));
    if (text_starts_with(head, text_of("[")))
        head = skip_blanks(text_skip(head, 1));
    return text_starts_with(head, text_of("{")) &&
           text_starts_with(skip_blanks(text_skip(head, 1)), text_of("\""));
}

Text json_after_key(Text head, const char *key)
{
    g_autofree char *quoted = g_strconcat("\"", key, "\"", NULL);
    for (const char *found; (found = memmem(head.bytes, head.length, quoted, strlen(quoted)));) {
        head = skip_blanks(text_skip(head, (size_t)(found - head.bytes) + strlen(quoted)));
        if (text_starts_with(head, text_of(":")))
            return skip_blanks(text_skip(head, 1));
    }
    return (Text){0};
}

static bool may_begin_element(const char *start, const char *brace)
{
    while (brace > start && brace[-1] != '\n' && json_is_blank(brace[-1]))
        brace--;
    return brace > start && strchr(",[\n", brace[-1]);
}

Text json_from_next_element(Text text)
{
    Text rest = text;
    for (const char *brace; (brace = memchr(rest.bytes, '{', rest.length));
         rest = text_skip(rest, 1)) {
        rest = text_skip(rest, (size_t)(brace - rest.bytes));
        if (may_begin_element(text.bytes, brace) && json_begins_with_object(rest))
            return rest;
    }
    return text_skip(rest, rest.length);
}

/* A text log may have JSON for its payloads, but lines of its own between them. */
static bool goes_on_as_json(Text rest)
{
    enum { LINES_TRIED = 10 };
    text_take_line(&rest);
    for (int i = 0; i < LINES_TRIED && rest.length > 0; i++) {
        const Text line = text_trimmed(text_take_line(&rest));
        const bool is_one_value = !memchr(line.bytes, ' ', line.length);
        if (!is_one_value && !strchr("{}]\",", line.bytes[0]) && !json_begins_with_object(line))
            return false;
    }
    return true;
}

bool json_has_objects(Text head)
{
    return json_begins_with_object(head) ||
           (goes_on_as_json(head) && json_from_next_element(head).length > 0);
}

Text json_skip_banner(Text head)
{
    while (head.length > 0 && (json_is_blank(*head.bytes) || !json_begins_with_object(head)))
        text_take_line(&head);
    return goes_on_as_json(head) ? head : text_of("");
}
