#include "readers/json/json_copier.h"

/* As deep as this, objects are told from arrays. */
enum { TRACKED_DEPTH = 64 };

/* How many bytes of a word come before its first quote, backslash or newline. */
static size_t plain_bytes(uint64_t word)
{
    const uint64_t ones = UINT64_C(0x0101010101010101);
    const uint64_t quotes = word ^ ones * '"';
    const uint64_t backslashes = word ^ ones * '\\';
    const uint64_t newlines = word ^ ones * '\n';
    const uint64_t found = (((quotes - ones) & ~quotes) | ((backslashes - ones) & ~backslashes) |
                            ((newlines - ones) & ~newlines)) &
                           ones << 7;
    return found == 0 ? sizeof word : (size_t)__builtin_ctzll(found) / CHAR_BIT;
}

typedef struct {
    const char *at, *end;
    char *out; /* has room for all up to the end */
} Copy;

/* Copies up to and including the closing quote. Returns false if a line ends first. */
static inline bool copy_string(Copy *copy, Quoting *quoting)
{
    while (copy->at < copy->end) {
        uint64_t word = 0;
        if (*quoting == IN_STRING && copy->end - copy->at > (ptrdiff_t)sizeof word) {
            memcpy(&word, copy->at, sizeof word);
            memcpy(copy->out, &word, sizeof word);
            const size_t count = plain_bytes(GUINT64_FROM_LE(word));
            copy->at += count;
            copy->out += count;
        }
        const char byte = *copy->at;
        if (byte == '\n')
            return false;
        *copy->out++ = *copy->at++;
        if (byte == '"' && *quoting == IN_STRING) {
            *quoting = NO_STRING;
            break;
        }
        *quoting = byte == '\\' && *quoting == IN_STRING ? AFTER_BACKSLASH : IN_STRING;
    }
    return true;
}

typedef enum {
    BYTE_OTHER,
    BYTE_SEPARATOR,
    BYTE_BLANK,
    BYTE_QUOTE,
    BYTE_OPENING,
    BYTE_CLOSING
} ByteClass;

static const uint8_t byte_classes[UCHAR_MAX + 1] = {
    [':'] = BYTE_SEPARATOR, [','] = BYTE_SEPARATOR, [' '] = BYTE_BLANK,   ['\n'] = BYTE_BLANK,
    ['\r'] = BYTE_BLANK,    ['\t'] = BYTE_BLANK,    ['\0'] = BYTE_BLANK,  ['"'] = BYTE_QUOTE,
    ['{'] = BYTE_OPENING,   ['['] = BYTE_OPENING,   ['}'] = BYTE_CLOSING, [']'] = BYTE_CLOSING,
};

/* Takes in a bracket. Returns false if an object begins where a key should, which shows that a
 * bracket has gone missing before. */
static bool follow_bracket(JsonCopier *copier, char before, char bracket)
{
    if (bracket == '}' || bracket == ']') {
        copier->depth--;
        copier->objects >>= 1;
        return true;
    }
    if (bracket == '{' && before != ':' && (copier->objects & 1) != 0 &&
        copier->depth < TRACKED_DEPTH)
        return false;
    copier->depth++;
    copier->objects = copier->objects << 1 | (bracket == '{');
    return true;
}

/* Nearly all of a file goes through this loop. */
JsonCopyState json_copy(JsonCopier *copier, const char **at, const char *end, GString *record)
{
    const size_t length = record->len;
    Copy copy = {*at, end, g_string_set_size(record, length + (size_t)(end - *at))->str + length};
    Quoting quoting = copier->quoting;
    bool sound = quoting == NO_STRING || copy_string(&copy, &quoting);
    char before = copy.out[-1];
    while (sound && copy.at < end) {
        const char byte = *copy.at;
        const ByteClass class = byte_classes[(unsigned char)byte];
        if (class == BYTE_BLANK) {
            copy.at++;
            continue;
        }
        /* Anything else after a string shows that a quote has gone missing. */
        sound = (before != '"' || class == BYTE_SEPARATOR || class == BYTE_CLOSING) &&
                (class < BYTE_OPENING || follow_bracket(copier, before, byte));
        if (!sound)
            break;
        *copy.out++ = before = *copy.at++;
        if (class == BYTE_QUOTE) {
            quoting = IN_STRING;
            sound = copy_string(&copy, &quoting);
        } else if (class == BYTE_CLOSING && copier->depth == 0) {
            break;
        }
    }
    copier->quoting = quoting;
    g_string_truncate(record, (size_t)(copy.out - record->str));
    *at = copy.at;
    return copier->depth == 0 ? JSON_WHOLE : sound ? JSON_UNFINISHED : JSON_DAMAGED;
}
