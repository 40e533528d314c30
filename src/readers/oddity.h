/* Something that a log may have thousands of, and that gets one warning for all. */
#pragma once

#include "model/run.h"

typedef struct {
    uint32_t count;
    LineNumber first_line;
} Oddity;

static inline void oddity_note(Oddity *oddity, LineNumber line)
{
    if (oddity->count++ == 0 || line < oddity->first_line)
        oddity->first_line = line;
}

/* `sentence` lacks its full stop. */
static inline void oddity_report(Oddity oddity, Run *run, const char *sentence)
{
    if (oddity.count == 1)
        run_warn(run, oddity.first_line, "%s.", sentence);
    else if (oddity.count > 1)
        run_warn(run, oddity.first_line, "%s. This is the first of %s.", sentence,
                 count_as_caption(oddity.count).text);
}
