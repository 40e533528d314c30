/* The bytes of a file or pipe, decompressed. What cannot be read again from where it came is
 * spooled to an unlinked temporary file. One thread at a time, except where noted. */
#pragma once

#include "base/text.h"

typedef struct ByteStream ByteStream;

/* "-" is standard input. Does not block, even on a pipe that has no writer yet. A file that is
 * followed need not exist yet, and ends only when it is truncated or replaced. */
ByteStream *byte_stream_open(const char *path, bool follow, GError **error);
void byte_stream_free(ByteStream *stream);

/* The path as given, or "standard input". Any thread. */
const char *byte_stream_name(const ByteStream *stream);

/* A folder has no bytes of its own. The transcoder that reads it tells how far it has got. */
bool byte_stream_is_folder(const ByteStream *stream);
void byte_stream_set_progress(ByteStream *stream, uint64_t consumed, uint64_t size);

/* The size before decompression, or 0 if it is not known. Any thread. */
uint64_t byte_stream_size(const ByteStream *stream);

/* How much of that size has been read. */
uint64_t byte_stream_consumed(const ByteStream *stream);

/* How many bytes wait to be read. Any thread. */
uint64_t byte_stream_backlog(const ByteStream *stream);

/* Whether it is a file at whose end a read waits for more. */
bool byte_stream_is_followed(const ByteStream *stream);

/* Whether it ended because a new file took its name, or its contents. */
bool byte_stream_was_replaced(const ByteStream *stream);

/* Returns false if interrupted meanwhile. */
bool byte_stream_sleep(const ByteStream *stream, int milliseconds);

/* Waits for the next bytes, which are valid until the next call. They are empty at the end. */
bool byte_stream_read(ByteStream *stream, Text *bytes, GError **error);

/* Whether the bytes read so far are `head`, and can be read again from the file itself. */
bool byte_stream_holds(const ByteStream *stream, Text head);

/* Keeps `text` to be read again in place of the stream's own bytes, after that of earlier calls. */
bool byte_stream_substitute(ByteStream *stream, Text text, GError **error);

/* A new descriptor at whose offset 0 the bytes read so far begin, or -1. Any thread, once a read
 * has succeeded. */
int byte_stream_duplicate(const ByteStream *stream);

/* Makes this and every later read fail at once. Any thread. */
void byte_stream_interrupt(ByteStream *stream);
