/* Changes that keep an input well formed, and so get past its parser: to whole lines and numbers.
 * libFuzzer's own, to bytes, make the other half. */
#include "base/text.h"

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t room);

typedef struct {
    gssize start, length;
} Stretch;

static size_t below(unsigned *seed, size_t limit)
{
    return (size_t)rand_r(seed) % limit;
}

static Stretch random_line(const GString *input, unsigned *seed)
{
    const char *before = memrchr(input->str, '\n', below(seed, input->len));
    const gssize start = before ? before + 1 - input->str : 0;
    Text rest = text_skip(text_of_string(input), (size_t)start);
    return (Stretch){start, (gssize)text_take_line(&rest).length};
}

static Stretch random_number(const GString *input, unsigned *seed)
{
    size_t start = below(seed, input->len);
    while (start < input->len && !g_ascii_isdigit(input->str[start]))
        start++;
    while (start > 0 && g_ascii_isdigit(input->str[start - 1]))
        start--;
    return (Stretch){(gssize)start, (gssize)strspn(input->str + start, G_CSET_DIGITS)};
}

/* Removes, moves or copies one. */
static void change_line(GString *input, unsigned *seed)
{
    const Stretch line = random_line(input, seed);
    g_autoptr(GString) copy = g_string_new_len(input->str + line.start, line.length);
    if (below(seed, 2) == 0)
        g_string_erase(input, line.start, line.length);
    if (below(seed, 4) > 0 && input->len > 0)
        g_string_insert_len(input, random_line(input, seed).start, copy->str, line.length);
}

/* To another in the input, or to one at the edge of some type or limit. */
static void change_number(GString *input, unsigned *seed)
{
    static const char *const edges[] = {
        "0",          "-1",         "2147483647",          "4294967295",          "1e308",
        "3999999999", "4000000000", "3999999999999999999", "9223372036854775807", "1e-308",
        "-3999999999"};
    const Stretch number = random_number(input, seed);
    const Stretch other = random_number(input, seed);
    g_autofree char *value = below(seed, 2) == 0
                                 ? g_strndup(input->str + other.start, (gsize)other.length)
                                 : g_strdup(edges[below(seed, G_N_ELEMENTS(edges))]);
    g_string_insert(g_string_erase(input, number.start, number.length), number.start, value);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed)
{
    if (length == 0 || below(&seed, 2) == 0)
        return LLVMFuzzerMutate(bytes, length, room);
    g_autoptr(GString) input = g_string_new_len((const char *)bytes, (gssize)length);
    (below(&seed, 2) == 0 ? change_line : change_number)(input, &seed);
    const size_t kept = CLAMP(input->len, 1, room);
    memcpy(bytes, input->str, kept);
    return kept;
}
