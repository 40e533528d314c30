/* Scans most lines without running the grammar over them. A line of traffic is three parts that
 * recur, with ids and a time between them; what the grammar made of each part is remembered. */
#pragma once

#include "readers/central/central_line.h"

void *recall_new(void);
void recall_free(void *memory);

/* Like central_scan, except that a record may hold several lines of payload, and that records point
 * into the memory as well. One thread at a time. */
void recall_scan(void *memory, GString *lines, GByteArray *records);
