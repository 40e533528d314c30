/* Turns rows with the fields that `search` prints into deliveries, whatever syntax held them. */
#pragma once

#include "readers/source_clock.h"
#include "readers/table/column.h"

typedef struct Table Table;

Table *table_new(Run *run, SourceId source, const LoadOptions *options);
void table_set_source(Table *table, SourceId source);

/* A bad row gets a warning and counts as unread. */
void table_add(Table *table, const TableRow *row);

/* A row waits for a parent that comes later in the file. In a live log, this ends the wait. */
void table_pause(Table *table);

/* Frees the table. */
bool table_finish(Table *table, GError **error);
