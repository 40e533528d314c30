/* The fields that `search` adds to a delivery's, so that its output reads back as the same run. */
#pragma once

#include "model/run.h"
#include "report/value.h"

typedef struct TableFields TableFields;

/* Only the module events that the run has by now are written. */
TableFields *table_fields_new(const Run *run);
void table_fields_free(TableFields *fields);

/* The values hold until the next call. DELIVERY_NONE gives blank ones. */
void table_fields_add(TableFields *fields, DeliveryId id, Record *record);
