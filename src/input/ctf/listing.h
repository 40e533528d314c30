/* The events of some traces in order of time, a line each:
 *
 *     1649361408.760183803 rover camera[4279/4281] ros2:rcl_publish publisher_handle=0x55f5 ...
 *
 * That is the time, the host, the process with its id and that of the thread, the event and its
 * fields. "ctf:discarded" stands where the tracer lost events, and "ctf:damaged" where some cannot
 * be read. One thread at a time. */
#pragma once

#include "base/text.h"

typedef struct CtfListing CtfListing;

/* `traces` holds paths. Fails if none can be read, or in a build without libbabeltrace2. */
CtfListing *ctf_listing_open(const GPtrArray *traces, GError **error);
void ctf_listing_free(CtfListing *listing);

/* Appends a block of lines. Returns false after the last. */
bool ctf_listing_read(CtfListing *listing, GString *lines, GError **error);

uint64_t ctf_listing_line_count(const CtfListing *listing);
