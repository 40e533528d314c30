/* The window's icons, drawn at any size so that they are sharp on any screen. */
#pragma once

#include "draw/palette.h"

/* A square PNG with a clear background, or NULL if there is no icon of that name. */
GBytes *icon_as_png(const char *name, int size, Colour colour);
