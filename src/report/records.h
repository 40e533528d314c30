/* Deliveries, modules and runs as records, under the field names that scripts rely on. */
#pragma once

#include "analysis/timeline.h"
#include "report/value.h"

/* The record borrows from the run, and from `payload`, which this fills. */
bool delivery_record(const Run *run, DeliveryId id, GString *payload, Record *record,
                     GError **error);

/* Records with the right names and no values, for the header of an empty table. */
Record delivery_record_blank(void);
Record module_record_blank(void);

Record module_record(const Run *run, const Row *row);
Record run_record(const Run *run);

/* The file and the line within it. */
Record place_record(const Run *run, LineNumber line);

/* The names of the fields, as words. */
Value inferred_fields_value(Inferred inferred);
