/* What stands for a message when trees are grouped and compared. */
#pragma once

#include "model/run.h"

static inline uint64_t hash_of(uint64_t first, uint64_t second)
{
    const uint64_t pair[] = {first, second};
    return text_hash((Text){(const char *)pair, sizeof pair}) * UINT64_C(0xbf58476d1ce4e5b9);
}

static inline uint64_t message_hash(const Run *run, DeliveryId id)
{
    const Route *route = run_route(run, id);
    return hash_of((uint64_t)route->name << 32 | route->kind,
                   (uint64_t)route->from << 32 | route->to);
}

static inline void **slot_for(Symbols *table, uint64_t key)
{
    return symbols_value(table, symbols_intern(table, (Text){(const char *)&key, sizeof key}));
}
