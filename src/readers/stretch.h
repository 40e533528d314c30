/* The stretch of time that a log covers, without the few wild times that lie far outside it.
 *
 * A time is far if it is further from the stretch than that is long, and than ten minutes. It is
 * believed if the lines after it stay away too, and wild if they come back. At either end of the
 * log, only a time that is out of all proportion is wild. The end of something that began within
 * the stretch is judged last, since it may be that of a long job. Plain data. */
#pragma once

#include "base/time_sort.h"
#include "model/run.h"

enum { STRETCH_DOUBT_LIMIT = 32, STRETCH_WILD_LIMIT = 64 };

typedef struct {
    Interval believed;
    uint32_t believed_lines;
    LineNumber last_line, last_believed_line;

    /* The items are lines. */
    Dated doubted[STRETCH_DOUBT_LIMIT]; /* the far times since the last that was believed */
    Dated wild[STRETCH_WILD_LIMIT];
    uint32_t doubted_count, doubted_lines, wild_count;
    uint32_t unlisted_wild_lines;

    Dated lone_end; /* a far end that nothing confirms; its line is LINE_NONE if there is none */
    Symbol lone_handler, last_handler;
    LineNumber last_handler_line;
    bool lone_end_is_passed; /* its module has handled a later record */
} Stretch;

Stretch stretch_new(void);

/* Takes the times in the order of the log. Returns true if this one only adds itself to what is
 * covered. */
bool stretch_note(Stretch *stretch, Nanos time, LineNumber line);

/* After the times of a record that has an end: the module that handled it. */
void stretch_note_handler(Stretch *stretch, Symbol module);

/* Whether later lines may yet show that the last time was wild. */
static inline bool stretch_is_in_doubt(const Stretch *stretch)
{
    return stretch->doubted_count > 0 && stretch->believed_lines > 0;
}

typedef struct {
    Interval covered; /* start > end if there are no times */
    uint32_t wild_lines;
    LineNumber first_wild_line;
    LineNumber suspect_line; /* of an end that is believed, though it makes up most of the run */
} StretchVerdict;

/* What holds if the log ends here. */
StretchVerdict stretch_verdict(const Stretch *stretch);

void warn_of_wild_times(Run *run, uint32_t count, LineNumber first_line);
void warn_of_suspect_end(Run *run, LineNumber line);
