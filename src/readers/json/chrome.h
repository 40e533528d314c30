/* Chrome's trace event format, in JSON. */
#pragma once

#include "readers/reader.h"

extern const Reader chrome_reader;
