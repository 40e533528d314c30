#include "base/symbols.h"

typedef struct {
    Text text;
    uint64_t hash;
    void *value;
} Entry;

/* Open addressing instead of GHashTable: keys are not terminated, and lookups dominate loading. */
struct Symbols {
    GArray *entries;
    GStringChunk *storage;
    Symbol *slots;
    size_t slot_mask;
    GDestroyNotify free_value;
};

enum { FIRST_SLOTS = 256 };

static Entry *entry_of(const Symbols *symbols, Symbol symbol)
{
    return &g_array_index(symbols->entries, Entry, symbol);
}

Symbols *symbols_new(GDestroyNotify free_value)
{
    Symbols *symbols = g_new(Symbols, 1);
    *symbols = (Symbols){
        .entries = g_array_new(FALSE, FALSE, sizeof(Entry)),
        .storage = g_string_chunk_new(4096),
        .slots = g_new0(Symbol, FIRST_SLOTS),
        .slot_mask = FIRST_SLOTS - 1,
        .free_value = free_value,
    };
    const Entry none = {.text = text_of("")};
    g_array_append_val(symbols->entries, none);
    return symbols;
}

void symbols_free(Symbols *symbols)
{
    for (Symbol symbol = 0; symbols->free_value && symbol < symbols->entries->len; symbol++)
        g_clear_pointer(&entry_of(symbols, symbol)->value, symbols->free_value);
    g_array_unref(symbols->entries);
    g_string_chunk_free(symbols->storage);
    g_free(symbols->slots);
    g_free(symbols);
}

static Symbol *find_slot(const Symbols *symbols, Text text, uint64_t hash)
{
    for (size_t at = (size_t)hash;; at++) {
        Symbol *slot = &symbols->slots[at & symbols->slot_mask];
        const Entry *entry = entry_of(symbols, *slot);
        if (*slot == SYMBOL_NONE || (entry->hash == hash && text_equal(entry->text, text)))
            return slot;
    }
}

static void double_slots(Symbols *symbols)
{
    g_free(symbols->slots);
    symbols->slot_mask = symbols->slot_mask * 2 + 1;
    symbols->slots = g_new0(Symbol, symbols->slot_mask + 1);
    for (Symbol symbol = 1; symbol < symbols->entries->len; symbol++) {
        const Entry *entry = entry_of(symbols, symbol);
        *find_slot(symbols, entry->text, entry->hash) = symbol;
    }
}

Symbol symbols_intern(Symbols *symbols, Text text)
{
    const uint64_t hash = text_hash(text);
    Symbol *slot = find_slot(symbols, text, hash);
    if (*slot != SYMBOL_NONE)
        return *slot;

    const char *copy = g_string_chunk_insert_len(
        symbols->storage, text.length > 0 ? text.bytes : "", (gssize)text.length);
    const Entry entry = {.text = {copy, text.length}, .hash = hash};
    const Symbol symbol = symbols->entries->len;
    g_array_append_val(symbols->entries, entry);
    *slot = symbol;
    if (symbol > symbols->slot_mask / 4)
        double_slots(symbols);
    return symbol;
}

Symbol symbols_find(const Symbols *symbols, Text text)
{
    return *find_slot(symbols, text, text_hash(text));
}

uint32_t symbols_count(const Symbols *symbols)
{
    return symbols->entries->len - 1;
}

Text symbols_text(const Symbols *symbols, Symbol symbol)
{
    return entry_of(symbols, symbol)->text;
}

void **symbols_value(Symbols *symbols, Symbol symbol)
{
    return &entry_of(symbols, symbol)->value;
}
