/* The period of a stream that loses many messages: its intervals are whole numbers of beats. */
#pragma once

#include "analysis/findings/rhythm.h"

/* Fills in the rhythm and returns true if its stream is of that kind. */
bool grid_measure(Rhythm *rhythm);
