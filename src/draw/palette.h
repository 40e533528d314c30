/* Every colour of the chart and of the window around it. Blue against orange carries the main
 * contrast, which colour-blind eyes keep; faults also have a shape each. */
#pragma once

#include "analysis/spans.h"

/* 0xRRGGBB */
typedef uint32_t Colour;

typedef enum {
    ROLE_BACKGROUND,
    ROLE_PANEL,
    ROLE_HOVER,
    ROLE_GRID,
    ROLE_BORDER,
    ROLE_TEXT,
    ROLE_MUTED,
    ROLE_ACCENT,
    ROLE_ON_ACCENT,
    ROLE_SELECTION,
    ROLE_QUEUE,
    ROLE_QUEUE_TEXT,
    ROLE_NOTICE,
    ROLE_ALARM,
    ROLE_ALARM_BACKGROUND,
    ROLE_ACTIVITY,
    ROLE_HIT,
    ROLE_PAST,
    ROLE_FUTURE,
    ROLE_PENDING,
    ROLE_COMPLETED,
    ROLE_COUNT,
} Role;

typedef struct {
    const char *name;
    Colour roles[ROLE_COUNT];
    Colour statuses[STATUS_COUNT];
} Palette;

/* "light" or "dark". */
const Palette *palette_named(const char *name, GError **error);
const char *role_name(Role role);

/* `share` of the way from one colour to the other. */
Colour colour_mix(Colour from, Colour to, double share);

/* Near black or white, whichever reads better on the background. */
Colour colour_for_text_on(Colour background);

/* One of a dozen, the same for a name in every run. */
Colour colour_for_name(Text name);

/* Reads "#2a6be0". */
bool colour_parse(const char *text, Colour *colour);
