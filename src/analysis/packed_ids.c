#include "analysis/packed_ids.h"

#include <string.h>

/* Its numbers are stored as their excess over the least. */
typedef struct {
    uint32_t least;
    uint32_t place; /* in the bytes; a multiple of PACK_SIZE, plus how many bytes each takes */
} Pack;

void packed_ids_clear(PackedIds *list)
{
    g_clear_pointer(&list->packs, g_array_unref);
    g_clear_pointer(&list->bytes, g_byte_array_unref);
    list->count = 0;
}

static void pack_loose(PackedIds *list)
{
    if (!list->packs) {
        list->packs = g_array_new(FALSE, FALSE, sizeof(Pack));
        list->bytes = g_byte_array_new();
    }
    uint32_t least = UINT32_MAX;
    uint32_t most = 0;
    for (size_t i = 0; i < PACK_SIZE; i++) {
        least = MIN(least, list->loose[i]);
        most = MAX(most, list->loose[i]);
    }
    uint8_t narrow[PACK_SIZE];
    uint16_t middle[PACK_SIZE];
    uint32_t wide[PACK_SIZE];
    for (size_t i = 0; i < PACK_SIZE; i++) {
        wide[i] = list->loose[i] - least;
        middle[i] = (uint16_t)wide[i];
        narrow[i] = (uint8_t)wide[i];
    }
    const guint place = list->bytes->len;
    if (most - least <= UINT8_MAX)
        g_byte_array_append(list->bytes, narrow, sizeof narrow);
    else if (most - least <= UINT16_MAX)
        g_byte_array_append(list->bytes, (const guint8 *)middle, sizeof middle);
    else
        g_byte_array_append(list->bytes, (const guint8 *)wide, sizeof wide);
    const Pack pack = {least, place + (list->bytes->len - place) / PACK_SIZE};
    g_array_append_val(list->packs, pack);
}

void packed_ids_append(PackedIds *list, uint32_t id)
{
    list->loose[list->count++ % PACK_SIZE] = id;
    if (list->count % PACK_SIZE == 0)
        pack_loose(list);
}

static inline uint32_t member(const PackedIds *list, Pack pack, size_t index)
{
    const uint32_t width = pack.place % PACK_SIZE;
    const void *excesses = list->bytes->data + (pack.place - width);
    if (width == sizeof(uint8_t))
        return pack.least + ((const uint8_t *)excesses)[index];
    if (width == sizeof(uint16_t))
        return pack.least + ((const uint16_t *)excesses)[index];
    return pack.least + ((const uint32_t *)excesses)[index];
}

uint32_t packed_ids_at(const PackedIds *list, guint index)
{
    return index / PACK_SIZE == list->count / PACK_SIZE
               ? list->loose[index % PACK_SIZE]
               : member(list, g_array_index(list->packs, Pack, index / PACK_SIZE),
                        index % PACK_SIZE);
}

void packed_ids_unpack(const PackedIds *list, guint pack, uint32_t ids[PACK_SIZE])
{
    if (pack == list->count / PACK_SIZE) {
        memcpy(ids, list->loose, sizeof list->loose);
        return;
    }
    const Pack packed = g_array_index(list->packs, Pack, pack);
    uint32_t unpacked[PACK_SIZE];
    for (size_t i = 0; i < PACK_SIZE; i++)
        unpacked[i] = member(list, packed, i);
    memcpy(ids, unpacked, sizeof unpacked);
}
