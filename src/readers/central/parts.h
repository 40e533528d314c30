/* The parts of lines that have been seen. Finding one is the inner loop of loading, so each is one
 * small allocation: a Symbols table would take twice as many trips to memory. */
#pragma once

#include "readers/central/central_line.h"

typedef struct {
    Text text;
    uint8_t surroundings;
} PartKey;

typedef struct {
    uint8_t start, length;
} PartSpan;

typedef struct {
    CentralNote note;
    uint8_t surroundings, length;
    uint8_t kind; /* the caller's */
    PartSpan words, class_name;
    char bytes[];
} Part;

typedef struct {
    Part **slots;
    size_t slot_mask, count;
} Parts;

void parts_init(Parts *parts);
void parts_clear(Parts *parts);

/* The words and the class lie in the key's text, or are empty. Does nothing for a long text, or
 * once there are very many. A part never moves. */
void parts_add(Parts *parts, PartKey key, unsigned kind, Text words, Text class_name);

static inline Text part_words(const Part *part)
{
    return (Text){part->bytes + part->words.start, part->words.length};
}

/* For texts that are too short to repay a call to memcmp. */
static inline bool bytes_equal(const char *a, const char *b, size_t length)
{
    enum { WORD = sizeof(uint64_t) };
    if (length < WORD)
        return length == 0 || memcmp(a, b, length) == 0;
    for (size_t i = 0; i + WORD < length; i += WORD) {
        if (memcmp(a + i, b + i, WORD) != 0)
            return false;
    }
    return memcmp(a + length - WORD, b + length - WORD, WORD) == 0;
}

/* Weaker than text_hash, but no multiplication waits for the one before. */
static inline size_t part_hash(Text text)
{
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t word = 0;
    if (text.length < sizeof word)
        return (size_t)text_hash(text);
    uint64_t hash = 0;
    for (size_t i = 0; i + sizeof word < text.length; i += sizeof word) {
        memcpy(&word, text.bytes + i, sizeof word);
        hash += word * odd;
        hash = hash << 29U | hash >> 35U;
    }
    memcpy(&word, text.bytes + text.length - sizeof word, sizeof word);
    return (size_t)GUINT64_SWAP_LE_BE((hash + (word ^ word >> 32U)) * odd);
}

static inline Part **parts_slot(const Parts *parts, PartKey key)
{
    for (size_t at = part_hash(key.text) + key.surroundings;; at++) {
        Part **slot = &parts->slots[at & parts->slot_mask];
        const Part *part = *slot;
        if (!part || (part->length == key.text.length && part->surroundings == key.surroundings &&
                      bytes_equal(part->bytes, key.text.bytes, key.text.length)))
            return slot;
    }
}

static inline Part *parts_find(const Parts *parts, PartKey key)
{
    return *parts_slot(parts, key);
}
