/* Log text: borrowed bytes that need not be valid UTF-8 and need not end in NUL. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *bytes;
    size_t length;
} Text;

static inline Text text_of(const char *string)
{
    return (Text){string, strlen(string)};
}

static inline Text text_of_string(const GString *string)
{
    return (Text){string->str, string->len};
}

static inline bool text_starts_with(Text text, Text prefix)
{
    return prefix.length == 0 ||
           (text.length >= prefix.length && memcmp(text.bytes, prefix.bytes, prefix.length) == 0);
}

static inline bool text_equal(Text a, Text b)
{
    return a.length == b.length && text_starts_with(a, b);
}

static inline Text text_skip(Text text, size_t count)
{
    return (Text){text.bytes + count, text.length - count};
}

static inline void text_append(GString *out, Text text)
{
    g_string_append_len(out, text.bytes, (gssize)text.length);
}

/* Without the byte order mark that some editors put first. */
static inline Text text_without_mark(Text text)
{
    const Text mark = text_of("\xef\xbb\xbf");
    return text_starts_with(text, mark) ? text_skip(text, mark.length) : text;
}

/* Removes and returns the text up to the first space. */
Text text_take_word(Text *words);

/* Removes and returns the first line, with its newline if it has one. */
Text text_take_line(Text *lines);

/* Without the white space around it. */
Text text_trimmed(Text text);

/* Whether a spreadsheet would run it, or drop its apostrophe. In CSV, such text gets one more. */
static inline bool text_starts_formula(Text text)
{
    return text.length > 0 && text.bytes[0] && strchr("=+-@\t\r'", text.bytes[0]);
}

uint64_t text_hash(Text text);
size_t text_count(Text text, char byte);
size_t text_leading_nuls(Text text);

/* Appends valid UTF-8; NUL and invalid bytes become U+FFFD. */
void text_append_valid(GString *out, Text text);

/* Likewise, but on one line and with control characters escaped, so that it is safe to show. */
void text_append_printable(GString *out, Text text);

/* Appends two more lines: the text, printable and indented, and carets under some of its bytes. */
void text_append_pointer(GString *out, Text text, size_t start, size_t end);
