#include "base/bitset.h"

#include <string.h>

void bitset_clear(Bitset *set)
{
    g_free(set->words);
    *set = (Bitset){0};
}

void bitset_reserve(Bitset *set, uint32_t highest)
{
    const size_t needed = highest / 64 + 1;
    if (needed <= set->word_count)
        return;
    const size_t count = MAX(needed, set->word_count + set->word_count / 2);
    set->words = g_renew(uint64_t, set->words, count);
    memset(set->words + set->word_count, 0, (count - set->word_count) * sizeof *set->words);
    set->word_count = count;
}

static uint64_t bits_below(uint32_t number)
{
    return (UINT64_C(1) << number % 64) - 1;
}

uint32_t bitset_next(const Bitset *set, const Bitset *except, uint32_t from)
{
    uint64_t wanted = ~bits_below(from);
    for (size_t i = from / 64; i < set->word_count; i++, wanted = UINT64_MAX) {
        if (except && i < except->word_count)
            wanted &= ~except->words[i];
        if (set->words[i] & wanted)
            return (uint32_t)(i * 64) + (uint32_t)__builtin_ctzll(set->words[i] & wanted);
    }
    return BITSET_END;
}

uint32_t bitset_previous(const Bitset *set, uint32_t below)
{
    for (size_t i = MIN(below / 64 + 1, set->word_count); i-- > 0;) {
        const uint64_t word = set->words[i] & (i == below / 64 ? bits_below(below) : UINT64_MAX);
        if (word)
            return (uint32_t)(i * 64) + 63 - (uint32_t)__builtin_clzll(word);
    }
    return BITSET_END;
}

uint32_t bitset_count_below(const Bitset *set, uint32_t below)
{
    uint32_t count = 0;
    for (size_t i = 0; i < MIN(below / 64 + 1, set->word_count); i++)
        count += (uint32_t)__builtin_popcountll(set->words[i] &
                                                (i == below / 64 ? bits_below(below) : UINT64_MAX));
    return count;
}
