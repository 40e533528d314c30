/* Gives each distinct string of bytes a small number, and keeps a pointer for it. One thread. */
#pragma once

#include "base/text.h"

/* Numbered from 1 in order of first appearance. */
typedef uint32_t Symbol;
#define SYMBOL_NONE ((Symbol)0)

typedef struct Symbols Symbols;

/* `free_value` may be NULL. */
Symbols *symbols_new(GDestroyNotify free_value);
void symbols_free(Symbols *symbols);

Symbol symbols_intern(Symbols *symbols, Text text);

/* SYMBOL_NONE if it has not been interned. */
Symbol symbols_find(const Symbols *symbols, Text text);
uint32_t symbols_count(const Symbols *symbols);

/* Lives as long as the table, and ends in NUL. The text of SYMBOL_NONE is empty. */
Text symbols_text(const Symbols *symbols, Symbol symbol);

/* The symbol's pointer, at first NULL. The address holds until the next new symbol. */
void **symbols_value(Symbols *symbols, Symbol symbol);

/* Likewise, in a table whose keys are three numbers. */
static inline void **symbols_value_of_numbers(Symbols *symbols, uint64_t a, uint64_t b, uint64_t c)
{
    const uint64_t key[] = {a, b, c};
    return symbols_value(symbols, symbols_intern(symbols, (Text){(const char *)key, sizeof key}));
}
