#include "readers/central/parts.h"

enum { FIRST_SLOTS = 1024, SLOTS_PER_PART = 4, PART_LIMIT = 1 << 16 };

void parts_init(Parts *parts)
{
    *parts = (Parts){.slots = g_new0(Part *, FIRST_SLOTS), .slot_mask = FIRST_SLOTS - 1};
}

void parts_clear(Parts *parts)
{
    for (size_t i = 0; i <= parts->slot_mask; i++)
        g_free(parts->slots[i]);
    g_free(parts->slots);
}

static void double_slots(Parts *parts)
{
    const size_t old_count = parts->slot_mask + 1;
    g_autofree Part **old = parts->slots;
    parts->slots = g_new0(Part *, old_count * 2);
    parts->slot_mask = old_count * 2 - 1;
    for (size_t i = 0; i < old_count; i++) {
        Part *part = old[i];
        if (part)
            *parts_slot(parts, (PartKey){{part->bytes, part->length}, part->surroundings}) = part;
    }
}

static PartSpan span_in(Text whole, Text words)
{
    return words.length == 0
               ? (PartSpan){0}
               : (PartSpan){(uint8_t)(words.bytes - whole.bytes), (uint8_t)words.length};
}

void parts_add(Parts *parts, PartKey key, unsigned kind, Text words, Text class_name)
{
    Part **slot = parts_slot(parts, key);
    if (*slot || key.text.length > UINT8_MAX || parts->count == PART_LIMIT)
        return;
    Part *part = g_malloc(sizeof(Part) + key.text.length);
    *part = (Part){.surroundings = key.surroundings,
                   .length = (uint8_t)key.text.length,
                   .kind = (uint8_t)kind,
                   .words = span_in(key.text, words),
                   .class_name = span_in(key.text, class_name)};
    memcpy(part->bytes, key.text.bytes, key.text.length);
    *slot = part;
    if (++parts->count * SLOTS_PER_PART > parts->slot_mask + 1)
        double_slots(parts);
}
