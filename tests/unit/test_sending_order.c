/* The order of sending against a plain sort. */
#include "support.h"

#include "analysis/sending_order.h"

static gint compare_sends(gconstpointer a, gconstpointer b, gpointer all)
{
    const Nanos first = delivery_position(all, *(const DeliveryId *)a, STAGE_SENT);
    const Nanos second = delivery_position(all, *(const DeliveryId *)b, STAGE_SENT);
    return (first > second) - (first < second);
}

/* From a clock that seldom steps back to one that is all over the place, with many ties. */
static void test_agrees_with_a_sort(void)
{
    for (guint32 seed = 0; seed < 200; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(Run) run = run_new();
        g_autoptr(GArray) sorted = g_array_new(FALSE, FALSE, sizeof(DeliveryId));
        Nanos time = 0;
        for (guint32 i = 0; i < seed * 7; i++) {
            time += random_below(random, 3);
            if (random_below(random, 1 + seed % 5 * (seed % 50)) == 0)
                time -= random_below(random, seed % 2 ? 5 : 500);
            const DeliveryId id = run_add_delivery(run, &(Route){0}, (Moment){time, i + 1, true},
                                                   DELIVERY_NONE, DELIVERY_NONE);
            if (id > seed % 3)
                g_array_append_val(sorted, id);
        }
        deliveries_forget(&run->deliveries, seed % 3);
        g_array_sort_with_data(sorted, compare_sends, &run->deliveries);
        g_autoptr(SendingOrder) order = sending_order_new(run);
        for (guint i = 0; i < sorted->len; i++)
            g_assert_cmpuint(sending_order_next(order), ==, g_array_index(sorted, DeliveryId, i));
        g_assert_cmpuint(sending_order_next(order), ==, DELIVERY_NONE);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/sending-order/sort", test_agrees_with_a_sort);
    return g_test_run();
}
