/* Forgets what lies before the part of a run that a workspace is to keep. */
#pragma once

#include "analysis/workspace.h"

/* Also warns of a clock that was set back, since the window has to look for that. */
void sliding_window_move(Workspace *workspace, Freshness freshness);
