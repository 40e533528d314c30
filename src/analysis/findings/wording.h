/* The parts that the findings' sentences share. */
#pragma once

#include "analysis/findings/symptom.h"

/* Appends like printf, but with only these conversions:
 *   %s a string        %u a uint32_t, in groups of digits
 *   %M a module        %N a message's name (both are Symbols)
 *   %D a Nanos length, as a duration or, without times, in lines
 *   %@ " at 16:40:02.35" for a Nanos position, or nothing without times
 *   %x "once", "twice" or "3 times", for a uint32_t
 *   %p a double as a percentage */
void phrase(GString *out, const Survey *survey, const char *format, ...);

/* A single length as the log's clock would give it. */
Nanos as_logged(const Survey *survey, Nanos length);

/* "3 frame_ready and 1 fault_alarm": the commonest few names, with their counts. */
void phrase_names(GString *out, const Survey *survey, const GArray *ids);

/* "a, b ×2, c", or "nothing". With `receivers`, each is "a → module". */
const char *sequence_in_words(const Symptoms *symptoms, const Survey *survey, IdList messages,
                              bool receivers);

Nanos first_shown(const Case *found);

/* A sentence if a gap is as long as the step to summer time, since the log cannot tell them apart.
 */
void phrase_doubt_of_gap(GString *out, Nanos gap);

/* " at 16:40:02.35" or " 3 times, first at 16:40:02.35". */
void phrase_when(const Case *found);
