/* The reader of EUROPA's plan dumps. See docs/other-plans.md. */
#pragma once

#include "readers/reader.h"

extern const Reader europa_reader;
