/* Turns the messages on a bus into deliveries: pairs calls with their replies, and infers when each
 * handler began and what it sent. */
#pragma once

#include "readers/dbus/dbus_line.h"
#include "readers/source_clock.h"

typedef struct BusTraffic BusTraffic;

/* Borrows the clock. */
BusTraffic *bus_traffic_new(SourceClock *clock, const LoadOptions *options);
void bus_traffic_finish(BusTraffic *traffic);

typedef struct {
    DeliveryId delivery; /* DELIVERY_NONE if it is left out */
    bool is_reply;       /* the message ended that delivery */
} BusMessage;

BusMessage bus_traffic_add_message(BusTraffic *traffic, const DbusLine *line, LineNumber number);

/* A string among the last message's arguments. The bus tells in those who owns which name. */
void bus_traffic_add_string(BusTraffic *traffic, Text string);

/* Whether the last message is one of those. */
bool bus_traffic_tells_owner(const BusTraffic *traffic);
