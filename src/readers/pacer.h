/* Holds a finished log's lines back until their time has come, to replay it. */
#pragma once

#include "input/byte_stream.h"
#include "readers/reader.h"

/* 1 is real time, and 0 pauses. Any thread may change it. */
typedef _Atomic double ReplaySpeed;

typedef struct Pacer Pacer;

Pacer *pacer_new(ReplaySpeed *speed);
void pacer_free(Pacer *pacer);

/* How many bytes it holds. */
size_t pacer_held(const Pacer *pacer);

/* Takes over `lines`, waits until some line is due, and leaves the due ones in `lines`. Returns
 * false if the stream was interrupted. */
bool pacer_release(Pacer *pacer, const Reader *reader, const ByteStream *stream, GString *lines);
