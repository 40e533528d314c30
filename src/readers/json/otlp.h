/* OpenTelemetry traces, in the JSON form of OTLP. */
#pragma once

#include "readers/reader.h"

extern const Reader otlp_reader;
