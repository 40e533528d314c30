#include "query/sieve.h"

#include "base/bitset.h"

typedef struct {
    const Pattern *pattern;
    Bitset scanned, passed; /* of pages */
} Verdicts;

struct Sieve {
    const LogText *text;
    GArray *verdicts;
    guint page; /* the one that was last asked about */
    LineNumber first_line;
    uint32_t line_count;
    GString *bytes; /* of that page; empty until they are needed */
};

static void clear_verdicts(void *verdicts)
{
    bitset_clear(&((Verdicts *)verdicts)->scanned);
    bitset_clear(&((Verdicts *)verdicts)->passed);
}

Sieve *sieve_new(const LogText *text)
{
    const Sieve sieve = {.text = text,
                         .verdicts = g_array_new(FALSE, FALSE, sizeof(Verdicts)),
                         .bytes = g_string_new(NULL)};
    g_array_set_clear_func(sieve.verdicts, clear_verdicts);
    return g_memdup2(&sieve, sizeof sieve);
}

void sieve_free(Sieve *sieve)
{
    g_array_unref(sieve->verdicts);
    g_string_free(sieve->bytes, TRUE);
    g_free(sieve);
}

static Verdicts *verdicts_on(const Sieve *sieve, const Pattern *pattern)
{
    guint i = 0;
    while (i < sieve->verdicts->len &&
           g_array_index(sieve->verdicts, Verdicts, i).pattern != pattern)
        i++;
    if (i == sieve->verdicts->len)
        g_array_append_vals(sieve->verdicts, &(Verdicts){.pattern = pattern}, 1);
    return &g_array_index(sieve->verdicts, Verdicts, i);
}

static void turn_to(Sieve *sieve, LineNumber line)
{
    sieve->page = log_text_page_of(sieve->text, line);
    const PageEntry *entry = log_text_page(sieve->text, sieve->page);
    sieve->first_line = entry->first_line;
    sieve->line_count = entry->page.line_count;
    g_string_truncate(sieve->bytes, 0);
}

/* A page that cannot be read passes, so that reading its line reports the trouble. */
static bool page_passes(const Sieve *sieve, const Pattern *pattern, bool may_escape)
{
    const PageEntry *entry = log_text_page(sieve->text, sieve->page);
    if (sieve->bytes->len == 0 &&
        !log_text_read_page(sieve->text, entry,
                            g_string_set_size(sieve->bytes, entry->page.length)->str)) {
        g_string_truncate(sieve->bytes, 0);
        return true;
    }
    return (may_escape && memchr(sieve->bytes->str, '\\', sieve->bytes->len)) ||
           pattern_matches(pattern, text_of_string(sieve->bytes), NULL);
}

bool sieve_passes(Sieve *sieve, const Pattern *pattern, LineNumber line, bool may_escape)
{
    if (!pattern_is_substring(pattern))
        return true;
    if (line - sieve->first_line >= sieve->line_count)
        turn_to(sieve, line);
    Verdicts *verdicts = verdicts_on(sieve, pattern);
    if (!bitset_has(&verdicts->scanned, sieve->page)) {
        bitset_put(&verdicts->scanned, sieve->page, true);
        bitset_put(&verdicts->passed, sieve->page, page_passes(sieve, pattern, may_escape));
    }
    return bitset_has(&verdicts->passed, sieve->page);
}
