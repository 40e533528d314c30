/* The reader of T-REX transaction logs. See docs/other-plans.md. */
#pragma once

#include "readers/reader.h"

extern const Reader trex_reader;
