/* Decides which of the lines between messages are payload, and counts those that are unread.
 * A string in a payload may hold newlines, after which it goes on unindented; such lines count as
 * payload only once a later line carries the string on. */
#pragma once

#include "model/run.h"
#include "readers/central/central_line.h"

typedef struct {
    Run *run;
    SourceId source;
    bool expects_output; /* whether the program prints into the same file */

    bool expected; /* whether the last message line can have a payload */
    bool of_reply;
    DeliveryId delivery; /* DELIVERY_NONE if the run leaves it out */
    LineNumber message_line, last_line;

    /* Quotes are only counted if another record of text follows. */
    Text uncounted;
    bool in_string;

    LineNumber first_doubtful;
    uint32_t doubtful_count;
} Payloads;

void payloads_begin(Payloads *payloads, DeliveryId delivery, LineNumber message_line,
                    bool of_reply);
void payloads_add_text(Payloads *payloads, const CentralLine *line, LineNumber number);
void payloads_end(Payloads *payloads);

/* From now on, and for the lines so far, foreign text is the program's output and no damage. */
void payloads_expect_output(Payloads *payloads);

/* Call before the text of the lines given so far is freed. */
void payloads_leave_block(Payloads *payloads);

/* Undoes the server's indenting and wrapping. */
PayloadJoiner payloads_join;
