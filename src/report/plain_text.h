/* Results as aligned text, for people at a terminal. */
#pragma once

#include "analysis/timeline.h"

#include <stdio.h>

void plain_text_summary(FILE *file, const Run *run, const Timeline *timeline);

/* Prints deliveries one by one, under a header. */
typedef struct DeliveryPrinter DeliveryPrinter;

DeliveryPrinter *delivery_printer_new(FILE *file, const Run *run);
void delivery_printer_free(DeliveryPrinter *printer);

/* Fails if the payload can no longer be read. */
bool delivery_printer_print(DeliveryPrinter *printer, DeliveryId id, GError **error);
