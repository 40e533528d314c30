/* The traces in a folder, in the Common Trace Format that LTTng writes. A trace is a folder with a
 * file named "metadata" and a file for each stream of events. Any thread. */
#pragma once

#include "base/text.h"

/* The paths of the traces at or below `folder` whose metadata holds `word`, sorted. */
GPtrArray *ctf_traces_find(const char *folder, const char *word);

/* The paths of a trace's stream files, sorted. */
GPtrArray *ctf_trace_streams(const char *trace);

/* The bytes in the streams of all these traces. */
uint64_t ctf_traces_size(const GPtrArray *traces);

/* False if the trace's metadata ends in the middle of a packet's text. */
bool ctf_metadata_is_whole(const char *trace);

/* Whether a file that begins so is the metadata or a stream of a trace. */
bool ctf_is_part_of_trace(Text head);
