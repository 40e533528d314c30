/* Formats that give only windows do not say what waits for what, so one delay would be as many
 * problems as it makes tokens late. Their ties are guessed from how late each point is. */
#pragma once

#include "analysis/plan/diagnosis.h"

/* Gives such violations the culprit of the one that they seem to follow from. */
void blame_coincidences(Diagnosis *diagnosis);
