#include "analysis/rules/keys.h"

#include "base/parallel.h"
#include "model/delivery_text.h"

#include <math.h>

enum { SHARE_SIZE = 1 << 15, CACHED_PAGES = 48 };

/* Set in a cell once the delivery is over; until then, more of its payload may still be logged. */
#define CELL_FINAL UINT64_C(1)

struct KeyTable {
    GArray *fields;
    Bitset wanted;
    GArray *cells; /* of uint64_t, by id from `first` */
    DeliveryId first;
};

KeyTable *key_table_new(GArray *fields)
{
    const KeyTable table = {.fields = fields, .cells = g_array_new(FALSE, TRUE, sizeof(uint64_t))};
    return g_memdup2(&table, sizeof table);
}

void key_table_free(KeyTable *table)
{
    g_array_unref(table->fields);
    g_array_unref(table->cells);
    bitset_clear(&table->wanted);
    g_free(table);
}

static uint64_t *cell_of(const KeyTable *table, DeliveryId id)
{
    return id - table->first < table->cells->len
               ? &g_array_index(table->cells, uint64_t, id - table->first)
               : NULL;
}

/* A payload is logged when it is handed over, so one receiver of a broadcast may lack it. */
static DeliveryId carrier_of(const Run *run, DeliveryId id)
{
    const Deliveries *all = &run->deliveries;
    const DeliveryId send = delivery_send(all, id);
    if (delivery_data_lines(all, id) > 0)
        return id;
    for (DeliveryId other = send; delivery_exists(all, other) && delivery_send(all, other) == send;
         other++) {
        if (delivery_data_lines(all, other) > 0)
            return other;
    }
    return DELIVERY_NONE;
}

void key_table_want(KeyTable *table, const Run *run, DeliveryId id)
{
    const DeliveryId carrier = carrier_of(run, id);
    const uint64_t *cell = cell_of(table, carrier);
    if (carrier != DELIVERY_NONE && !(cell && *cell & CELL_FINAL))
        bitset_put(&table->wanted, carrier, true);
}

uint64_t key_table_get(const KeyTable *table, const Run *run, DeliveryId id)
{
    const uint64_t *cell = cell_of(table, carrier_of(run, id));
    return cell ? *cell >> 1 : 0;
}

/* 17 and 17.0 are the same number. The remainder keeps integers apart that a double would not. */
static uint64_t hash_value(Text value)
{
    long double number = 0;
    if (!payload_number(value, &number) || !isfinite(number))
        return text_hash(value);
    const double rounded = (double)number;
    const double parts[] = {rounded + 0.0, (double)(number - rounded) + 0.0};
    return text_hash((Text){(const char *)parts, sizeof parts});
}

static uint64_t hash_fields(const GArray *fields, const Run *run, DeliveryId id, Text payload)
{
    uint64_t parts[2] = {0};
    for (guint i = 0; i < fields->len; i++) {
        FieldPath path;
        Text value;
        if (!field_name_resolve(&g_array_index(fields, FieldName, i), run, run_route(run, id)->name,
                                &path) ||
            !payload_field(payload, path, &value))
            return 0;
        parts[1] = hash_value(value);
        parts[0] = text_hash((Text){(const char *)parts, sizeof parts});
    }
    return MAX(parts[0] >> 1, 1);
}

typedef struct {
    const GPtrArray *tables;
    const Run *run;
    DeliveryId first, end;
    GError *error;
} Share;

static DeliveryId next_wanted(const GPtrArray *tables, DeliveryId from)
{
    DeliveryId next = BITSET_END;
    for (guint i = 0; i < tables->len; i++) {
        const DeliveryId id = bitset_next(&((KeyTable *)tables->pdata[i])->wanted, NULL, from);
        next = MIN(next, id);
    }
    return next;
}

static void read_share(void *shares, guint index)
{
    Share *share = (Share *)shares + index;
    const Run *run = share->run;
    g_autoptr(LineReader) reader = line_reader_new(run->text, CACHED_PAGES);
    g_autoptr(GString) payload = g_string_new(NULL);
    for (DeliveryId id = share->first; id < share->end; id++) {
        bool loaded = false;
        for (guint i = 0; i < share->tables->len; i++) {
            KeyTable *table = share->tables->pdata[i];
            if (!bitset_has(&table->wanted, id))
                continue;
            if (!loaded && !delivery_text_read_data(run, reader, id, payload, &share->error))
                return;
            loaded = true;
            *cell_of(table, id) = hash_fields(table->fields, run, id, text_of_string(payload))
                                      << 1 |
                                  (delivery_is_over(&run->deliveries, id) ? CELL_FINAL : 0);
            bitset_put(&table->wanted, id, false);
        }
    }
}

static void fit_to_run(KeyTable *table, const Deliveries *all)
{
    const uint32_t stale = all->forgotten + 1 - table->first;
    g_array_remove_range(table->cells, 0, MIN(stale, table->cells->len));
    table->first = all->forgotten + 1;
    g_array_set_size(table->cells, deliveries_kept(all));
}

bool key_tables_sweep(const GPtrArray *tables, const Run *run, DeliveryId *next, GError **error)
{
    const Deliveries *all = &run->deliveries;
    for (guint i = 0; i < tables->len; i++)
        fit_to_run(tables->pdata[i], all);
    const guint width = parallel_width();
    Share shares[PARALLEL_LIMIT];
    guint used = 0;
    for (; used < width; used++) {
        const DeliveryId first = next_wanted(tables, MAX(*next, all->forgotten + 1));
        if (first > all->count)
            break;
        /* Shares end on a word of the sets, so that no two threads write to the same one. */
        *next = MIN((first + SHARE_SIZE) / 64 * 64, all->count + 1);
        shares[used] = (Share){tables, run, first, *next, NULL};
    }
    parallel_for(used, read_share, shares);
    for (guint i = 0; i < used; i++) {
        if (shares[i].error && !*error)
            *error = g_steal_pointer(&shares[i].error);
        g_clear_error(&shares[i].error);
    }
    return used > 0;
}
