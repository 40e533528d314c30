/* Does with a run what the commands do, and throws the output away. */
#pragma once

#include "analysis/workspace.h"
#include "draw/view.h"

#include <stdio.h>

FILE *discarded_output(void);

void use_run(const Workspace *workspace);

/* Takes over the view. Painting is slow, so it is optional. */
void use_chart(const Workspace *workspace, View *view, bool paints);

/* For what is too slow to do with every input. The same input always gets the same answer. */
bool is_one_in(unsigned count, Text input);
