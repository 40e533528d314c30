#include "query/pattern.h"

#include "base/error.h"

/* Plain ASCII words, the usual case in a payload search, need no regular expression. */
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

static Pattern *substring(const char *text)
{
    if (g_str_is_ascii(text))
        return g_memdup2(
            &(Pattern){.lower_case = g_ascii_strdown(text, -1), .length = strlen(text)},
            sizeof(Pattern));
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *escaped = g_regex_escape_string(valid, -1);
    return compile(escaped, NULL);
}

Pattern *pattern_new(QueryWord word, MatchMode mode, GError **error)
{
    if (word.form == WORD_REGEX)
        return compile(word.text, error);
    g_autoptr(GString) literal = g_string_new(NULL);
    g_autoptr(GString) expression = g_string_new(mode == MATCH_WHOLE ? "^" : "");
    if (translate(word, mode, literal, expression) && mode != MATCH_WHOLE)
        return substring(literal->str);
    return compile(g_string_append(expression, mode == MATCH_WHOLE ? "\\z" : "")->str, error);
}

Pattern *pattern_from_search_text(const char *text, GError **error)
{
    const size_t length = strlen(text);
    if (length < 3 || text[0] != '/' || text[length - 1] != '/')
        return substring(text);
    g_autofree char *expression = g_strndup(text + 1, length - 2);
    return compile(expression, error);
}

void pattern_free(Pattern *pattern)
{
    g_clear_pointer(&pattern->regex, g_regex_unref);
    g_free(pattern->lower_case);
    g_free(pattern);
}

static bool has_substring(const Pattern *pattern, Text text)
{
    const char first = pattern->lower_case[0];
    const char first_upper = g_ascii_toupper(first);
    for (size_t i = 0; i + pattern->length <= text.length; i++) {
        if ((text.bytes[i] == first || text.bytes[i] == first_upper) &&
            g_ascii_strncasecmp(text.bytes + i, pattern->lower_case, pattern->length) == 0)
            return true;
    }
    return pattern->length == 0;
}

bool pattern_matches(const Pattern *pattern, Text text, GString *scratch)
{
    if (!pattern->regex)
        return has_substring(pattern, text);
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
