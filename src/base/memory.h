/* Large blocks of memory. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

/* Asks for huge pages under a block that is about to be filled, which saves most page faults. */
static inline void memory_expect_filling(void *block, size_t size)
{
    enum { HUGE_PAGE = 2 << 20 };
    const size_t lead = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    if (size >= 2 * (size_t)HUGE_PAGE)
        madvise((char *)block - lead, size + lead, MADV_HUGEPAGE);
}

/* Appends to an array that may grow to millions of elements, and returns the new element. */
static inline void *array_grow(GArray *array, size_t element_size)
{
    enum { ADVICE_STEP = 1 << 16 };
    const guint index = array->len;
    g_array_set_size(array, index + 1);
    /* The array's storage doubles, and moves when it does. */
    if (index % ADVICE_STEP == 1 && index > 1)
        memory_expect_filling(array->data, (size_t)1 << g_bit_storage(index * element_size));
    return array->data + index * element_size;
}
