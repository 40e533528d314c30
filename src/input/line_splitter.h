/* Turns bytes that come in any chunking into blocks of whole lines. One thread at a time. */
#pragma once

#include "base/input_limits.h"
#include "base/text.h"

typedef struct {
    GString *partial; /* the start of a line whose end has not come yet */
    uint64_t offset;  /* of the first byte that has not been handed out */
    bool begun;       /* whether the first line has been reached */
} LineSplitter;

void line_splitter_init(LineSplitter *splitter);
void line_splitter_clear(LineSplitter *splitter);

/* Appends to `lines` the lines that `bytes` completes; they end at the splitter's new offset.
 * Empty bytes end the input, and give the last line even without its newline. NULs and a byte
 * order mark before the first line are passed over. Fails on a line past the limit. */
bool line_splitter_feed(LineSplitter *splitter, Text bytes, GString *lines, GError **error);

/* The first of the NULs that a power cut leaves in mid-file: any that begin a line, or many within
 * one, together with the torn start of that line. Empty, and at the end, if there are none. */
Text first_hole(Text lines);
