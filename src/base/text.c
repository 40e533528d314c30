#include "base/text.h"

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ (hash >> 32);
}

Text text_take_line(Text *lines)
{
    const char *newline = memchr(lines->bytes, '\n', lines->length);
    const Text line = {lines->bytes,
                       newline ? (size_t)(newline - lines->bytes) + 1 : lines->length};
    *lines = text_skip(*lines, line.length);
    return line;
}

Text text_trimmed(Text text)
{
    while (text.length > 0 && g_ascii_isspace(text.bytes[text.length - 1]))
        text.length--;
    while (text.length > 0 && g_ascii_isspace(text.bytes[0]))
        text = text_skip(text, 1);
    return text;
}

/* Works a word at a time, because loading hashes several names for every line. */
uint64_t text_hash(Text text)
{
    uint64_t hash = mix(0, text.length);
    uint64_t word = 0;
    if (text.length < sizeof word) {
        for (size_t i = 0; i < text.length; i++)
            word = word << 8 | (unsigned char)text.bytes[i];
        return mix(hash, word);
    }
    for (size_t i = 0; i + sizeof word < text.length; i += sizeof word) {
        memcpy(&word, text.bytes + i, sizeof word);
        hash = mix(hash, word);
    }
    memcpy(&word, text.bytes + text.length - sizeof word, sizeof word);
    return mix(hash, word);
}

Text text_take_word(Text *words)
{
    const char *space = memchr(words->bytes, ' ', words->length);
    const Text word = {words->bytes, space ? (size_t)(space - words->bytes) : words->length};
    *words = text_skip(*words, word.length + (space != NULL));
    return word;
}

size_t text_count(Text text, char byte)
{
    /* An 8-bit subtotal lets the compiler compare a whole vector of bytes at once. */
    enum { STRIDE = 240 };
    size_t total = 0;
    for (size_t first = 0; first < text.length; first += STRIDE) {
        const size_t end = MIN(first + STRIDE, text.length);
        uint8_t subtotal = 0;
        for (size_t i = first; i < end; i++)
            subtotal = (uint8_t)(subtotal + (text.bytes[i] == byte));
        total += subtotal;
    }
    return total;
}

size_t text_leading_nuls(Text text)
{
    if (text.length > 0 && text.bytes[0] == 0 &&
        memcmp(text.bytes, text.bytes + 1, text.length - 1) == 0)
        return text.length;
    size_t count = 0;
    while (count < text.length && text.bytes[count] == 0)
        count++;
    return count;
}

void text_append_valid(GString *out, Text text)
{
    if (text.length == 0)
        return;
    g_autofree char *valid = g_utf8_make_valid(text.bytes, (gssize)text.length);
    g_string_append(out, valid);
}

void text_append_printable(GString *out, Text text)
{
    if (text.length == 0)
        return;
    g_autofree char *valid = g_utf8_make_valid(text.bytes, (gssize)text.length);
    const char *plain = valid;
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        if (g_ascii_isprint(*at) || !g_unichar_iscntrl(g_utf8_get_char(at)))
            continue;
        g_string_append_len(out, plain, at - plain);
        plain = g_utf8_next_char(at);
        if (*at == '\n')
            g_string_append(out, "\\n");
        else if (*at == '\t')
            g_string_append(out, "\\t");
        else
            g_string_append_printf(out, "\\x%02x", g_utf8_get_char(at));
    }
    g_string_append(out, plain);
}

static size_t printed_width(Text text)
{
    g_autoptr(GString) printable = g_string_new(NULL);
    text_append_printable(printable, text);
    return (size_t)g_utf8_strlen(printable->str, -1);
}

void text_append_pointer(GString *out, Text text, size_t start, size_t end)
{
    const size_t width = printed_width((Text){text.bytes + start, end - start});
    g_autofree char *carets = g_strnfill(MAX(width, 1), '^');
    text_append_printable(g_string_append(out, "\n    "), text);
    g_string_append_printf(out, "\n    %*s%s", (int)printed_width((Text){text.bytes, start}), "",
                           carets);
}
