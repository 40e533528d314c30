/* Laid-out text, kept from frame to frame. Log text is only ever set as plain text. */
#pragma once

#include "base/text.h"

#include <pango/pango.h>

typedef enum { FONT_REGULAR, FONT_BOLD, FONT_SMALL, FONT_SMALL_BOLD, FONT_COUNT } FontStyle;

typedef struct {
    PangoLayout *layout;
    int width, height;
} Label;

typedef struct Fonts Fonts;

Fonts *fonts_new(const char *family, int pixel_size);
void fonts_free(Fonts *fonts);

/* One line, shortened with an ellipsis to fit `max_width` unless that is 0. Valid until the next
 * call. */
const Label *fonts_label(Fonts *fonts, FontStyle style, Text text, int max_width);
