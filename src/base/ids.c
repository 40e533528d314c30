#include "base/ids.h"

static int compare_numbers(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

void ids_tidy(GArray *ids)
{
    uint32_t *numbers = (uint32_t *)(void *)ids->data;
    guint ordered = 1;
    while (ordered < ids->len && numbers[ordered - 1] < numbers[ordered])
        ordered++;
    if (ordered >= ids->len)
        return;
    g_array_sort(ids, compare_numbers);
    guint kept = 1;
    for (guint i = 1; i < ids->len; i++) {
        if (numbers[i] != numbers[kept - 1])
            numbers[kept++] = numbers[i];
    }
    g_array_set_size(ids, kept);
}
