/* Turns input that is not made of short lines, such as one line of JSON or a binary file, into a
 * line for each record. Those lines are then the log's text. One thread at a time. */
#pragma once

#include "input/byte_stream.h"

/* A line from which on the text can be made again, by transcoding the file from an offset. */
typedef struct {
    uint64_t text_offset, file_offset;
    uint32_t state;
} Landmark;

typedef struct {
    /* Borrows the stream, from which `head` was already read, and copies the head. */
    void *(*begin)(ByteStream *stream, Text head);

    /* Appends some more lines, or none; each ends in a newline. Returns false after the last, and
     * then sets the error unless the input just ended. */
    bool (*read)(void *transcription, GString *lines, GError **error);
    void (*end)(void *transcription);

    /* Optional; it spares keeping a copy of the lines. An array of Landmark for those of the last
     * read, of which the first is not after their start. */
    const GArray *(*landmarks)(const void *transcription);
} Transcoder;
