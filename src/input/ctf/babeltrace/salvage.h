/* libbabeltrace2 refuses a whole trace if one of its files is cut off. This makes a temporary trace
 * of the packets that are whole. The library's lock must be held. */
#pragma once

#include "base/text.h"

typedef struct {
    GPtrArray *traces;      /* the paths of those that can be opened */
    GPtrArray *losses;      /* sentences on what was left out */
    GPtrArray *temporaries; /* the folders that were made */
} Salvage;

Salvage *salvage_new(const GPtrArray *traces);

/* Removes the temporary traces. */
void salvage_free(Salvage *salvage);
