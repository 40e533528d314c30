/* Why a module could not keep up for a while: how often its messages came against how long they
 * took, and which of the two had changed. */
#pragma once

#include "analysis/findings/symptom.h"

/* One stream over some stretch. A mean is 0 if it is not known. */
typedef struct {
    uint32_t count, handled;
    Nanos interval, handling;
} Pace;

typedef struct {
    const Stream *stream; /* the one that added most to the load */
    Pace before, during;
    double other_load;
    DeliveryId longest; /* of its handlers */
    DeliveryId query;   /* on which that one mostly waited, if any */
    bool stalled;       /* that one alone accounts for the change */
    bool arrivals_changed, handling_changed, inferred;
} Strain;

/* Over the messages from `first` to `last` in a module's inbox, against those before. */
Strain strain_measure(const Survey *survey, Symbol module, uint32_t first, uint32_t last);

/* Names the symptom after the stream, puts the sentences in its remark, and says where its cause
 * may lie. */
void strain_apply(const Strain *strain, const Survey *survey, const Symptoms *symptoms,
                  Symptom *symptom);
