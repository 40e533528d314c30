/* Does with a run what the commands do, and throws the output away. */
#pragma once

#include "analysis/workspace.h"
#include "draw/view.h"

#include <stdio.h>

FILE *discarded_output(void);

/* Lists, summarises and checks it. */
void use_run(const Workspace *workspace);

/* Exports, traces, learns from and compares it. */
void use_run_further(const Run *run);

/* Takes over the view. Painting is slow, so it is optional. */
void use_chart(const Workspace *workspace, View *view, bool paints);

/* For what is too slow to do with every input. The same input always gets the same answer. */
bool is_one_in(unsigned count, Text input);
