/* Packed lists against plain arrays. */
#include "support.h"

#include "analysis/packed_ids.h"

static void test_agree_with_an_array(void)
{
    enum { COUNT = 1000 };
    static const uint32_t spreads[] = {1, 256, 257, 65536, 65537, INT32_MAX};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    PackedIds list = {0};
    uint32_t plain[COUNT];
    for (guint count = 1; count <= COUNT; count++) {
        const uint32_t spread = spreads[(count - 1) / (2 * PACK_SIZE) % G_N_ELEMENTS(spreads)];
        const uint32_t excess =
            count % 4 < 2 ? count % 2 * (spread - 1) : random_below(random, spread);
        plain[count - 1] = UINT32_MAX - excess;
        packed_ids_append(&list, plain[count - 1]);
        for (guint i = 0; i < count; i++) {
            uint32_t ids[PACK_SIZE];
            packed_ids_unpack(&list, i / PACK_SIZE, ids);
            g_assert_cmpuint(ids[i % PACK_SIZE], ==, plain[i]);
            g_assert_cmpuint(packed_ids_at(&list, i), ==, plain[i]);
        }
    }
    packed_ids_clear(&list);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/packed-ids/array", test_agree_with_an_array);
    return g_test_run();
}
