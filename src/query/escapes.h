/* The text behind the escapes of a JSON payload, such as \u00e9 and \". Any thread. */
#pragma once

#include "model/run.h"

/* Whether the delivery's payload is a JSON object or array, and has escapes. */
bool escapes_are_in(const Run *run, DeliveryId id, Text payload);

/* Replaces `plain` by the JSON text with the characters of its strings between their quotes, and
 * returns that. Text that is not JSON is returned as it is. */
Text escapes_undo(Text json, GString *plain);

/* The same for a field's value within a payload, where a string lacks its quotes. */
Text escapes_undo_in_field(Text value, GString *plain);

/* Any payload, as people read it. It may be in `plain`. */
static inline Text payload_readable(const Run *run, DeliveryId id, Text payload, GString *plain)
{
    return escapes_are_in(run, id, payload) ? escapes_undo(payload, plain) : payload;
}
