/* Finds the necessary and the sufficient causes, whatever kind of contract answers the questions.
 */
#pragma once

#include "analysis/blame/verdicts.h"

typedef struct {
    ComponentSet faulty;
    ComponentSet suspects;     /* those of them whose repair may change anything */
    ComponentSet weak, unsure; /* of the latter, it is undecided whether they are */
    Basis doubt;               /* why it is */
    ComponentSet foreign; /* those of the unsure whose fault is of the other kind of contract */
    /* The set holds a weak cause. Witnesses and counts are only wanted to `explain`. */
    Judgement (*judge)(void *data, Question question, ComponentSet set, bool explain);
    void *data;
} Court;

/* Lists every faulty component alone, then each group that is minimal for either question. */
void find_culprits(Inquiry *inquiry, const Court *court);
