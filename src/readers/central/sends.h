/* Adds a delivery to the run when a line first tells of it. */
#pragma once

#include "readers/central/event.h"
#include "readers/load_options.h"

/* The broadcast whose deliveries are being listed. */
typedef struct {
    DeliveryId first;
    const Party *sender;
    const Topic *topic;
} Send;

typedef struct {
    Server *server;
    SourceId source;
    const LoadOptions *options;
    Symbols *classes;
    Send send;
} Sends;

Sends sends_new(Server *server, SourceId source, const LoadOptions *options);
void sends_clear(Sends *sends);

/* `sender` is NULL if the log begins after the message was sent. */
Flight *sends_launch(Sends *sends, const Event *event, Party *sender, Channel *channel);

static inline void sends_end_broadcast(Sends *sends)
{
    sends->send.first = DELIVERY_NONE;
}
