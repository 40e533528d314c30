/* The line that shows long work, if standard error is a terminal. Any thread. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Names what the calling thread does from here on, and attaches a Progress to it. The text must
 * last; NULL shows nothing. */
void status_line_begin(const char *work);

/* For loading: the count so far, and the share from 0 to 1, or less if that is unknown. */
void status_line_report(uint64_t deliveries, double share);

/* Takes the line away and keeps it away until status_line_resume, so that other text can be written
 * there. `may_return` is false after half a line, or if another program now prints there. */
void status_line_suspend(void);
void status_line_resume(bool may_return);
