/* What some payload fields hold in chosen deliveries, as one number each that is equal where the
 * fields are. All tables are filled in one sweep over the log's text, on all processors. */
#pragma once

#include "base/bitset.h"
#include "query/payload.h"

typedef struct KeyTable KeyTable;

/* Takes over the array of FieldName. */
KeyTable *key_table_new(GArray *fields);
void key_table_free(KeyTable *table);

/* Asks for the delivery's key to be read by the next sweep. */
void key_table_want(KeyTable *table, const Run *run, DeliveryId id);

/* A hash of 63 bits, or 0 if no payload was logged or it lacks a field. */
uint64_t key_table_get(const KeyTable *table, const Run *run, DeliveryId id);

/* Works for some milliseconds from `*next` on, and returns whether there is more to do. */
bool key_tables_sweep(const GPtrArray *tables, const Run *run, DeliveryId *next, GError **error);
