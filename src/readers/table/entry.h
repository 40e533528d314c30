/* What the cells of one row mean. */
#pragma once

#include "model/run.h"
#include "readers/table/column.h"

typedef struct {
    Route route;
    Timestamp times[STAGE_COUNT];
    Timestamp until; /* where a lost message is drawn to */
    Outcome outcome;
    Inferred inferred;
    LineNumber line, last_data_line;
    PayloadSpan data;
    Symbol id, parent_id, enclosing_id; /* among the reader's ids */
    Symbol reason;
    bool unstarted;

    /* What the table finds out from other rows */
    guint waiting_parent; /* one more than the index of its entry, while that waits */
    bool parent_is_later, taken, begins_day, begins_wild;
    DeliveryId parent, delivery;
} Entry;

typedef struct {
    Run *run;
    Symbols *ids;
    Symbols *odd_outcomes; /* each has had its warning */
} EntryReader;

/* A bad row gets a warning and counts as unread. */
bool entry_read(const EntryReader *reader, const TableRow *row, Entry *entry);

/* That of the first stage that has one, or none. */
Timestamp entry_first_time(const Entry *entry);
