/* Turns input that is not made of short lines, such as one line of JSON or a binary file, into a
 * line for each record. Those lines are then the log's text. One thread at a time. */
#pragma once

#include "input/byte_stream.h"

typedef struct {
    /* Borrows the stream, from which `head` was already read, and copies the head. */
    void *(*begin)(ByteStream *stream, Text head);

    /* Appends some more lines, or none; each ends in a newline. Returns false after the last, and
     * then sets the error unless the input just ended. */
    bool (*read)(void *transcription, GString *lines, GError **error);
    void (*end)(void *transcription);
} Transcoder;
