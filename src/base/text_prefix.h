#pragma once

#include "base/text.h"

/* At most `limit` bytes of the text, which do not end inside a character. */
static inline Text text_prefix(Text text, size_t limit)
{
    enum { CONTINUATION_LIMIT = 3 };
    if (text.length <= limit)
        return text;
    size_t end = limit;
    while (end > 0 && limit - end < CONTINUATION_LIMIT && (text.bytes[end] & 0xc0) == 0x80)
        end--;
    return (Text){text.bytes, end};
}
