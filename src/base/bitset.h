/* A set of small numbers. A zeroed one is empty. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t *words;
    size_t word_count;
} Bitset;

#define BITSET_END UINT32_MAX

void bitset_clear(Bitset *set);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bitset, bitset_clear)

/* Makes room for numbers up to `highest`. Threads may then change different words at once. */
void bitset_reserve(Bitset *set, uint32_t highest);

static inline bool bitset_has(const Bitset *set, uint32_t number)
{
    return number / 64 < set->word_count && (set->words[number / 64] >> number % 64 & 1U) != 0;
}

static inline void bitset_put(Bitset *set, uint32_t number, bool member)
{
    if (number / 64 >= set->word_count)
        bitset_reserve(set, number);
    const uint64_t bit = UINT64_C(1) << number % 64;
    set->words[number / 64] =
        member ? set->words[number / 64] | bit : set->words[number / 64] & ~bit;
}

/* The least member from `from` on that is not in `except` (which may be NULL), or BITSET_END. */
uint32_t bitset_next(const Bitset *set, const Bitset *except, uint32_t from);

/* The greatest member below `below`, or BITSET_END. */
uint32_t bitset_previous(const Bitset *set, uint32_t below);

uint32_t bitset_count_below(const Bitset *set, uint32_t below);

#define BITSET_FOR_EACH(number, set)                                                               \
    for (uint32_t number = bitset_next(set, NULL, 0); (number) != BITSET_END;                      \
         (number) = bitset_next(set, NULL, (number) + 1))
