#pragma once

#include "base/text.h"

/* Writes the whole file or leaves the old one as it was. */
bool file_replace(const char *path, Text contents, GError **error);
