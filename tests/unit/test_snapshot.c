/* A copy of the deliveries, while the originals go on changing. */
#include "support.h"

static void add_many(Deliveries *all, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const DeliveryId id = deliveries_add(all, all->count % 7, all->count, DELIVERY_NONE);
        deliveries_set_stage(all, id, STAGE_SENT, (Moment){id, id, true});
    }
}

static void check_as_added(const Deliveries *all, DeliveryId id)
{
    g_assert_cmpint(delivery_position(all, id, STAGE_SENT), ==, id);
    g_assert_cmpuint(delivery_route(all, id), ==, (id - 1) % 7);
}

static void test_stands_still(void)
{
    enum { COPIED = 4 * CHUNK_SIZE + 5, FORGOTTEN = CHUNK_SIZE + 3 };
    Deliveries all = {0};
    add_many(&all, COPIED);
    deliveries_forget(&all, FORGOTTEN);
    Deliveries copy = deliveries_copy(&all);
    add_many(&all, CHUNK_SIZE);
    deliveries_set_outcome(&all, 1, OUTCOME_LOST);
    deliveries_set_outcome(&all, 2 * CHUNK_SIZE, OUTCOME_DONE);
    deliveries_set_stage(&all, COPIED, STAGE_ENDED, (Moment){COPIED, COPIED, true});
    g_assert_true(copy.chunks[3] == all.chunks[3]);
    FOR_EACH_DELIVERY (id, &all) {
        check_as_added(&all, id);
        g_assert_cmpint(delivery_outcome(&all, id), ==,
                        id == 2 * CHUNK_SIZE ? OUTCOME_DONE : OUTCOME_OPEN);
    }
    deliveries_forget(&all, 4 * CHUNK_SIZE);
    deliveries_clear(&all);

    g_assert_cmpuint(deliveries_kept(&copy), ==, COPIED - FORGOTTEN);
    FOR_EACH_DELIVERY (id, &copy) {
        check_as_added(&copy, id);
        g_assert_cmpint(delivery_outcome(&copy, id), ==, OUTCOME_OPEN);
        g_assert_false(delivery_is_over(&copy, id));
    }
    deliveries_clear(&copy);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/snapshot/still", test_stands_still);
    return g_test_run();
}
