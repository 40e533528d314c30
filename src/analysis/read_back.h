/* Checks that logs which were joined in one file still say the same. */
#pragma once

#include "analysis/workspace.h"
#include "base/bitset.h"

/* The file holds the chosen lines of the workspace's logs, or with NULL all of them. */
bool read_back(const Workspace *workspace, const Bitset *chosen, const char *path, GError **error);
