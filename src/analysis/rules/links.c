#include "analysis/rules/links.h"

#include "base/ids.h"

void links_reset(Links *links, const Run *run)
{
    if (!links->numbers) {
        *links = (Links){&run->deliveries, ids_new(), ids_new()};
        g_assert(links->numbers);
    }
    for (guint i = 0; i < links->touched->len; i++)
        g_array_index(links->numbers, uint32_t, g_array_index(links->touched, uint32_t, i)) = 0;
    g_array_set_size(links->touched, 0);
    g_array_set_size(links->numbers, deliveries_kept(links->all) + 1);
}

void links_clear(Links *links)
{
    g_clear_pointer(&links->numbers, g_array_unref);
    g_clear_pointer(&links->touched, g_array_unref);
}

void links_set(Links *links, DeliveryId id, uint32_t number)
{
    const uint32_t slot = links_slot(links, id);
    if (g_array_index(links->numbers, uint32_t, slot) == 0)
        g_array_append_val(links->touched, slot);
    g_array_index(links->numbers, uint32_t, slot) = number;
}

void links_set_causes(Links *links, DeliveryId id, uint32_t number)
{
    for (; delivery_exists(links->all, id) && links_get(links, id) == 0;
         id = delivery_parent(links->all, id))
        links_set(links, id, number);
}
