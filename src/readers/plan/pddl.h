/* The reader of PDDL temporal plans and their happenings. See docs/other-plans.md. */
#pragma once

#include "readers/reader.h"

extern const Reader pddl_reader;
