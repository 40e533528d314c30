#include "readers/line_pattern.h"

static const GRegex *compile(LinePattern *pattern)
{
    static GMutex lock;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    (void)locked;
    if (!pattern->compiled)
        pattern->compiled = g_regex_new(pattern->source, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    return pattern->compiled;
}

bool line_pattern_match(LinePattern *pattern, Text line, Text *groups, int count)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match_full(compile(pattern), line.bytes, (gssize)line.length, 0, 0, &match, NULL))
        return false;
    for (int i = 0; i < count; i++) {
        int start = -1;
        int end = -1;
        const bool took_part = g_match_info_fetch_pos(match, i + 1, &start, &end) && start >= 0;
        groups[i] = took_part ? (Text){line.bytes + start, (size_t)(end - start)} : text_of("");
    }
    return true;
}
