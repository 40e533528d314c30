/* For readers of small files whose lines make sense only in order: scanning just finds the lines,
 * and linking reads them. */
#pragma once

#include "readers/line_pattern.h"
#include "readers/reader.h"

/* A Reader's `scan`. */
void whole_lines_scan(GString *lines, GByteArray *records);

/* Gets a line without the white space around it. */
typedef void LineLinker(void *linker, Text line, LineNumber number);
void whole_lines_link(void *linker, const GByteArray *records, LineNumber first_line,
                      LineLinker *link_line);

/* Removes the first line, and returns it without the white space around it. */
Text whole_lines_take(Text *lines);
