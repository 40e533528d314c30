/* What libFuzzer's inputs are given to. Each target parses, and then uses what it parsed. A form
 * feed separates the parts of an input, such as rules and the logs that they are tried on. */
#pragma once

#include "base/text.h"

void fuzz_reader(const char *reader, Text logs);
void fuzz_central(Text logs);
void fuzz_pattern(Text pattern_and_logs);
void fuzz_options(Text assignments_and_logs);
void fuzz_query(Text query_and_logs);
void fuzz_payload(Text field_and_payload);
void fuzz_rules(Text rules_and_logs);
void fuzz_key_files(Text file);
void fuzz_callgrind(Text profiles);
void fuzz_history(Text recordings);
