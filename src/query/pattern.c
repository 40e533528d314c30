#include "query/pattern.h"

#include "base/error.h"

/* A plain ASCII word is found without a regular expression. One that must be the whole text has
 * both, since a few letters outside ASCII have an ASCII one as their other case. */
struct Pattern {
    GRegex *regex;
    char *lower_case;
    size_t length;
};

static bool is_wildcard(char byte, QueryWord word, MatchMode mode)
{
    return (byte == '*' || byte == '?') &&
           (mode == MATCH_WHOLE || (mode == MATCH_PART && word.form == WORD_PLAIN));
}

/* Returns whether the word has no wildcards. */
static bool translate(QueryWord word, MatchMode mode, GString *literal, GString *expression)
{
    bool plain = true;
    for (const char *at = word.text; *at; at++) {
        if (is_wildcard(*at, word, mode)) {
            g_string_append(expression, *at == '*' ? ".*" : ".");
            plain = false;
            continue;
        }
        if (*at == '\\' && at[1] && strchr("\\\"*?", at[1]))
            at++;
        g_string_append_c(literal, *at);
        if (g_ascii_ispunct(*at))
            g_string_append_c(expression, '\\');
        g_string_append_c(expression, *at);
    }
    return plain;
}

static Pattern *compile(const char *expression, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autofree char *valid = g_utf8_make_valid(expression, -1);
    GRegex *regex =
        g_regex_new(valid, G_REGEX_CASELESS | G_REGEX_DOTALL | G_REGEX_OPTIMIZE, 0, &cause);
    if (!regex) {
        const char *reason = g_strrstr(cause->message, ": ");
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE, "Expected a regular expression: %s.",
                    reason ? reason + 2 : cause->message);
        return NULL;
    }
    return g_memdup2(&(Pattern){.regex = regex}, sizeof(Pattern));
}

static Pattern *substring(const char *text, GError **error)
{
    if (g_str_is_ascii(text))
        return g_memdup2(
            &(Pattern){.lower_case = g_ascii_strdown(text, -1), .length = strlen(text)},
            sizeof(Pattern));
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *escaped = g_regex_escape_string(valid, -1);
    return compile(escaped, error);
}

Pattern *pattern_new(QueryWord word, MatchMode mode, GError **error)
{
    if (word.form == WORD_REGEX)
        return compile(word.text, error);
    g_autoptr(GString) literal = g_string_new(NULL);
    g_autoptr(GString) expression = g_string_new(mode == MATCH_WHOLE ? "^" : "");
    const bool is_plain = translate(word, mode, literal, expression);
    if (is_plain && mode != MATCH_WHOLE)
        return substring(literal->str, error);
    Pattern *pattern =
        compile(g_string_append(expression, mode == MATCH_WHOLE ? "\\z" : "")->str, error);
    if (pattern && is_plain && g_str_is_ascii(literal->str)) {
        pattern->lower_case = g_ascii_strdown(literal->str, -1);
        pattern->length = literal->len;
    }
    return pattern;
}

Pattern *pattern_from_search_text(const char *text, GError **error)
{
    const size_t length = strlen(text);
    if (length < 3 || text[0] != '/' || text[length - 1] != '/')
        return substring(text, error);
    g_autofree char *expression = g_strndup(text + 1, length - 2);
    return compile(expression, error);
}

void pattern_free(Pattern *pattern)
{
    g_clear_pointer(&pattern->regex, g_regex_unref);
    g_free(pattern->lower_case);
    g_free(pattern);
}

typedef unsigned char Block __attribute__((vector_size(16)));

/* Setting this bit makes a letter lower case. It also confuses some signs, which does no harm in a
 * first look. */
enum { CASE_BIT = 0x20 };

/* One byte of a word, to be tried at a block's worth of places at once. */
typedef struct {
    size_t index;
    Block byte;
} Probe;

static Probe probe_of(const Pattern *pattern, size_t index)
{
    return (Probe){index, (Block){0} | (unsigned char)(pattern->lower_case[index] | CASE_BIT)};
}

static Block probe_fits(Probe probe, const char *bytes)
{
    Block block;
    memcpy(&block, bytes + probe.index, sizeof block);
    return (Block)((block | CASE_BIT) == probe.byte);
}

static bool any_fits(Block fits)
{
    uint64_t halves[2];
    memcpy(halves, &fits, sizeof halves);
    return (halves[0] | halves[1]) != 0;
}

static bool starts_at_any(const Pattern *pattern, const char *bytes, size_t places)
{
    for (const char *at = bytes; at < bytes + places; at++) {
        if ((*at | CASE_BIT) == (*pattern->lower_case | CASE_BIT) &&
            g_ascii_strncasecmp(at, pattern->lower_case, pattern->length) == 0)
            return true;
    }
    return false;
}

static bool has_substring(const Pattern *pattern, Text text)
{
    if (pattern->length == 0 || text.length < pattern->length)
        return pattern->length == 0;
    const size_t places = text.length - pattern->length + 1;
    if (places < sizeof(Block))
        return starts_at_any(pattern, text.bytes, places);
    const Probe first = probe_of(pattern, 0);
    const Probe middle = probe_of(pattern, pattern->length / 2);
    const Probe last = probe_of(pattern, pattern->length - 1);
    for (size_t i = 0; i < places; i += sizeof(Block)) {
        const char *block = text.bytes + MIN(i, places - sizeof(Block));
        if (any_fits(probe_fits(first, block) & probe_fits(middle, block) &
                     probe_fits(last, block)) &&
            starts_at_any(pattern, block, sizeof(Block)))
            return true;
    }
    return false;
}

bool pattern_is_substring(const Pattern *pattern)
{
    return !pattern->regex;
}

static bool is_ascii(Text text)
{
    unsigned char bits = 0;
    for (size_t i = 0; i < text.length; i++)
        bits |= (unsigned char)text.bytes[i];
    return bits < 0x80;
}

bool pattern_matches(const Pattern *pattern, Text text, GString *scratch)
{
    if (!pattern->regex)
        return has_substring(pattern, text);
    if (pattern->lower_case && is_ascii(text))
        return text.length == pattern->length &&
               g_ascii_strncasecmp(text.bytes, pattern->lower_case, text.length) == 0;
    if (!g_utf8_validate_len(text.bytes, text.length, NULL)) {
        text_append_valid(g_string_truncate(scratch, 0), text);
        text = text_of_string(scratch);
    }
    return g_regex_match_full(pattern->regex, text.bytes, (gssize)text.length, 0, 0, NULL, NULL);
}

char *pattern_quote(Text text)
{
    g_autoptr(GString) valid = g_string_new(NULL);
    text_append_valid(valid, text);
    const bool needs_quotes =
        valid->len == 0 || strchr("/<>=", *valid->str) || strpbrk(valid->str, " \t\r\n()\"\\*?");
    GString *quoted = g_string_new(needs_quotes ? "\"" : "");
    for (const char *at = valid->str; *at; at++) {
        if (strchr("\\\"*?", *at))
            g_string_append_c(quoted, '\\');
        g_string_append_c(quoted, *at);
    }
    return g_string_free(g_string_append(quoted, needs_quotes ? "\"" : ""), FALSE);
}
