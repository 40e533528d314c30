/* A radix sort, since a comparison sort takes as long as parsing the log. */
#include "base/time_sort.h"

enum { DIGIT_BITS = 11, DIGIT_VALUES = 1 << DIGIT_BITS };

static size_t digit_of(Nanos time, Nanos earliest, unsigned shift)
{
    return (size_t)(((uint64_t)time - (uint64_t)earliest) >> shift) % DIGIT_VALUES;
}

static void sort_by_digit(const Dated *from, Dated *to, guint count, Nanos earliest, unsigned shift)
{
    guint places[DIGIT_VALUES + 1] = {0};
    for (guint i = 0; i < count; i++)
        places[digit_of(from[i].time, earliest, shift) + 1]++;
    for (size_t digit = 1; digit < DIGIT_VALUES; digit++)
        places[digit] += places[digit - 1];
    for (guint i = 0; i < count; i++)
        to[places[digit_of(from[i].time, earliest, shift)]++] = from[i];
}

void time_sort(GArray *dated)
{
    Dated *items = (Dated *)(void *)dated->data;
    Interval times = {NANOS_FOREVER, NANOS_UNKNOWN};
    bool sorted = true;
    for (guint i = 0; i < dated->len; i++) {
        sorted &= items[i].time >= times.end;
        times = (Interval){MIN(times.start, items[i].time), MAX(times.end, items[i].time)};
    }
    if (sorted)
        return;
    g_autofree Dated *spare = g_new(Dated, dated->len);
    const uint64_t width = (uint64_t)times.end - (uint64_t)times.start;
    for (unsigned shift = 0; shift < 64 && width >> shift != 0; shift += 2 * DIGIT_BITS) {
        sort_by_digit(items, spare, dated->len, times.start, shift);
        sort_by_digit(spare, items, dated->len, times.start, shift + DIGIT_BITS);
    }
}

GArray *time_sorted_items(GArray *dated)
{
    time_sort(dated);
    GArray *items = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(uint32_t)), dated->len);
    for (guint i = 0; i < dated->len; i++)
        g_array_index(items, uint32_t, i) = g_array_index(dated, Dated, i).item;
    return items;
}
