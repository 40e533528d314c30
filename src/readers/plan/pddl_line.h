/* One line of a planner's output or of a happenings file. Any thread. */
#pragma once

#include "base/nanos.h"

typedef enum {
    PDDL_REMARK,  /* may stand between the steps of one plan */
    PDDL_CHATTER, /* stands between plans */
    PDDL_MISTAKE,
    PDDL_DURATIVE,
    PDDL_INSTANT, /* reads the same in a plan and in happenings */
    PDDL_START,
    PDDL_END,
} PddlLineType;

typedef struct {
    PddlLineType type;
    Nanos time, duration;
    Text action;
    uint32_t counter;    /* the N of "#N", or 0 */
    const char *mistake; /* static */
} PddlLine;

/* The line has no white space around it. */
PddlLine pddl_line_parse(Text line);

/* Appends "(name arg arg)" in lower case, however the action was spelled. */
void pddl_append_action(GString *out, Text action);

/* Whether the text holds a plan or happenings. */
bool pddl_recognise(Text head);
