/* A growing list of numbers in which neighbours are close, at one or two bytes each if they are. */
#pragma once

#include <glib.h>
#include <stdint.h>

enum { PACK_SIZE = 16 };

typedef struct {
    guint count;
    uint32_t loose[PACK_SIZE]; /* those that do not fill a pack yet */
    GArray *packs;             /* NULL until there is one */
    GByteArray *bytes;
} PackedIds;

/* A list begins as all zeros. */
void packed_ids_clear(PackedIds *list);
void packed_ids_append(PackedIds *list, uint32_t id);
uint32_t packed_ids_at(const PackedIds *list, guint index);

/* Those from `pack * PACK_SIZE` on. Any past the end of the list are arbitrary. */
void packed_ids_unpack(const PackedIds *list, guint pack, uint32_t ids[PACK_SIZE]);
