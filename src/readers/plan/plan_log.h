/* The reader of runview's own plan logs. docs/plan-logs.md has the format. */
#pragma once

#include "readers/reader.h"

extern const Reader plan_log_reader;
