/* What the first bytes of a file show, without parsing them. Any thread. */
#pragma once

#include "base/text.h"

static inline bool json_is_blank(char byte)
{
    return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t' || byte == '\0';
}

/* Whether the text begins like an object, or like an array of objects. */
bool json_begins_with_object(Text head);

/* What follows the first such key and its colon. Its bytes are NULL if there is no such key. */
Text json_after_key(Text head, const char *key);

/* From the first object that is an element of a list or begins a line; empty if there is none. */
Text json_from_next_element(Text text);

/* Whether it begins with an object, or does so after what is left of one that was cut. */
bool json_has_objects(Text head);

/* From the first line that begins like that. Empty if there is none, or other text follows. */
Text json_skip_banner(Text head);
