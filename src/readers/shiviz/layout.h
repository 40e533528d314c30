/* Where an event's text stands beside its clock, in a log that does not say. */
#pragma once

#include "model/run.h"

typedef enum { LAYOUT_NONE, LAYOUT_CLOCK_FIRST, LAYOUT_EVENT_FIRST, LAYOUT_ONE_LINE } Layout;

const char *layout_expression(Layout layout);

/* That of a log that begins with this line; none if it has no clock. */
Layout layout_of_line(Text line);

/* Whether the line is the log's own expression. */
bool line_is_expression(Text line);

/* 0 unless the clock is well formed and counts the host itself. */
uint64_t own_count(Text clock, Text host);

/* A log's first lines. Text before the first clock is that event's, or else a title or what a cut
 * left. Only the log's end can tell which, so the lines wait for it. */
typedef struct {
    GString *lines;
    GArray *numbers;        /* of LineNumber */
    LineNumber first_clock; /* on a line of its own */
    uint32_t lead;          /* lines of text before it */
    bool follows_text;      /* the first clock does, or the next line will */
    bool begins_in_clock;
    size_t last_start; /* of the last line that is not blank */
} Opening;

Opening *opening_new(void);
void opening_free(Opening *opening);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Opening, opening_free)

/* Returns whether to wait for more. */
bool opening_add(Opening *opening, Text line, LineNumber number, bool is_live);

/* One of the layouts of two lines. */
Layout opening_layout(const Opening *opening, bool has_ended, bool *is_guess);

void warn_of_guessed_layout(Run *run, LineNumber line, Layout layout);
