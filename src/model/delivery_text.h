/* The way between deliveries and the lines of the log. */
#pragma once

#include "model/run.h"

typedef struct {
    LineNumber first;
    uint32_t count;
} LineRange;

/* Every line about the delivery, as an array of LineRange in order. The caller frees it. */
GArray *delivery_text_lines(const Run *run, DeliveryId id);

/* The delivery that a line is about, or DELIVERY_NONE. */
DeliveryId delivery_text_owner(const Run *run, LineNumber line);

/* The same for a place as the user gives it: "120" or "run.log:120". */
DeliveryId delivery_text_find(const Run *run, const char *place, GError **error);

/* The lines of the payload and of the reply's payload; the count is 0 if none were logged. */
LineRange delivery_text_data(const Run *run, DeliveryId id);
LineRange delivery_text_reply_data(const Run *run, DeliveryId id);

/* Replaces `payload` by the text of such lines, as it was before the log wrapped it. */
bool delivery_text_read(const Run *run, DeliveryId id, LineRange lines, GString *payload,
                        GError **error);

/* The payload, read through another thread's reader. */
bool delivery_text_read_data(const Run *run, LineReader *reader, DeliveryId id, GString *payload,
                             GError **error);

/* Why the handler failed, or SYMBOL_NONE. */
Symbol delivery_text_failure_reason(const Run *run, DeliveryId id);
