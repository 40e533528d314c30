/* Statistics, points and histogram bins as records. */
#pragma once

#include "analysis/series.h"
#include "analysis/statistics.h"
#include "report/value.h"

Record statistics_record(const Run *run, const GroupStatistics *group, Grouping grouping);

/* A NULL point or bin gives the names alone. */
Record point_record(const Series *series, const Point *point);
Record bin_record(const Series *series, const Bin *bin);
