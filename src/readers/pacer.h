/* Holds a finished log's lines back until their time has come, to replay it. One thread at a time.
 */
#pragma once

#include "input/byte_stream.h"
#include "readers/reader.h"
#include "readers/replay_clock.h"

typedef struct Pacer Pacer;

/* Borrows the clock. `offset` is added to the log's times. */
Pacer *pacer_new(ReplayClock *clock, Nanos offset);
void pacer_free(Pacer *pacer);

/* How many bytes it holds. */
size_t pacer_held(const Pacer *pacer);

/* Takes over `lines`, waits until some line is due, and leaves the due ones in `lines`. Returns
 * false if the stream was interrupted. */
bool pacer_release(Pacer *pacer, const Reader *reader, const ByteStream *stream, GString *lines);
