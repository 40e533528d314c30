/* Logs of CMU IPC's `central` server and of the TCM task library. */
#pragma once

#include "readers/reader.h"

extern const Reader central_reader;
