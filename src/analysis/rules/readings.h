/* What a delivery has in the fields that a query asks about. */
#pragma once

#include "model/run.h"

/* ": took is 31 ms, data[0] is 4", or "" if none is known. The caller frees it. */
char *readings_describe(const Run *run, DeliveryId id, const char *query);
