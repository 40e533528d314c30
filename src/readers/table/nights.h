/* Tells when a table with times of day has gone on into the next day after a long silence.
 *
 * 09:00 after 17:00 may as well be the same day, in a table that is sorted by something else. It is
 * the next if the rows were in order so far, repeat an earlier message, and do not step back again.
 */
#pragma once

#include "readers/table/entry.h"

typedef struct {
    Nanos before, last; /* the times of day of the last two rows */
    Nanos silence;      /* up to `before` */
    uint32_t rows;
    bool seems_unordered; /* by the last row, whose time may yet be wild */
    bool is_unordered;
    bool is_undecided; /* the last row begins a day, unless the next shows that its time was wild */
} Nights;

/* Sets `begins_day` of the entry. `previous` is the row before, or NULL if that is a delivery. If
 * it is the first and only its first time lies hours from this row, it gets `begins_wild`. */
void nights_note(Nights *nights, const Run *run, Entry *previous, Entry *entry);
