/* Follows a value from payload to payload, back to the message that first carried it, to show how
 * old data is and who held it. The log does not record this, so all of it is inferred. */
#pragma once

#include "query/payload.h"

/* A message that carried the value. */
typedef struct {
    DeliveryId id;
    FieldPath path;
} Carrier;

/* An array of Carrier from the delivery back to the origin; empty if it has no such field. `field`
 * is as the user writes it, or "any" for the one that leads furthest back. The caller frees the
 * array. */
GArray *lineage_trace(const Run *run, DeliveryId id, const char *field, GError **error);

/* The same for another delivery of the same message, by way of the same messages and fields as
 * `model`. Replaces `carriers`, and returns whether the origin was reached. */
bool lineage_repeat(const Run *run, const GArray *model, DeliveryId id, GArray *carriers);

/* From the origin's sending to that of a carrier. */
Nanos lineage_age(const Run *run, const GArray *carriers, guint index);

/* How long the receiver of a carrier (not the first) had the value before it sent it on. */
Nanos lineage_held(const Run *run, const GArray *carriers, guint index);
Nanos lineage_held_between(const Run *run, DeliveryId taken, DeliveryId passed_on);
