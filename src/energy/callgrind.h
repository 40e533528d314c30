/* The files that valgrind's callgrind writes. */
#pragma once

#include "energy/profile.h"

/* By its first lines. Never reads from a pipe. */
bool callgrind_recognises(const char *path);

Profile *callgrind_read(const char *path, GError **error);
