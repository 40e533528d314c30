/* Writes what a simulated system does into a recording. */
#pragma once

#include "faulty_system.h"

typedef struct {
    Recording out;
    LineNumber line;
    double now; /* microseconds */
} Recorder;

typedef struct {
    DeliveryId id, parent;
    int topic, from, to;
    bool is_query;
} Message;

Recorder recorder_new(void);

/* Fills in the id. A message that is not `queued` is started too. */
void record_sending(Recorder *recorder, Message *message, bool queued);
void record_start(Recorder *recorder, const Message *message);
void record_end(Recorder *recorder, const Message *message, Outcome outcome);
void record_module(Recorder *recorder, int module, ModuleChange change);
