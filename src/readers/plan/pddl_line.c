#include "readers/plan/pddl_line.h"

#include "readers/line_pattern.h"

#define COLOURS "(?:\\x1b\\[[\\d;]*m\\s*)*"
#define WORDS "[\\w\\x80-\\xff][-\\w\\x80-\\xff.,\\s]*+"

enum { TIME, SNAP, ACTION, DURATION, COUNTER, PARTS };

/* An action is "(name args)" or "name(args)", or bare words before a duration. LPG writes the
 * duration as "[D:2; C:1]", and may put a stray ")" after it. */
static LinePattern step = {
    .source = "^" COLOURS "([-+.\\d][^\\s:]*)\\s*:\\s*(?:(start|end)\\s*(?=\\())?"
              "(\\(\\s*[^\\s()][^()]*\\)|[-\\w]+\\([^()]*\\)|" WORDS "(?=\\[[.\\d]+\\]))\\s*"
              "(?:\\[\\s*(?:D:\\s*)?([^\\s;\\]]+)\\s*(?:;[^\\]]*)?\\]\\)?|#(\\d{1,9}))?"
              "\\s*" COLOURS "(?:;.*)?$"};
static LinePattern broken_step = {
    .source =
        "^[-+.\\d][^\\s:]*\\s*:\\s*(?:start|end)?\\s*\\(|^[.\\d]+\\s+(?:start|end)?\\s*\\("
        "[a-z_][^()]*\\)\\s*(?:\\[.*)?$|^(?:[^\\s;]*\\s*:\\s*)?\\([^()]*\\)\\s*\\[[.\\d]+\\]$"};
static LinePattern heading_comment = {
    .source = "^;+\\s*(?:plan found|solution found|states evaluated|!domain|"
              "(?:makespan|metric|cost|time)\\W+\\d)"};
/* ENHSP lists the time that passes between actions. */
static LinePattern remark = {.source = "^;|---.?waiting"};
static LinePattern announcement = {.source = "(?:plan|solution) found|found (?:new )?plan"};

static PddlLine mistaken(const char *mistake)
{
    return (PddlLine){.type = PDDL_MISTAKE, .mistake = mistake};
}

static PddlLine parse_other(Text line)
{
    if (line_pattern_match(&broken_step, line, NULL, 0))
        return mistaken(
            "Expected \"TIME: (action) [DURATION]\", or start or end before an action.");
    const bool is_remark =
        line.length == 0 || (line_pattern_match(&remark, line, NULL, 0) &&
                             !line_pattern_match(&heading_comment, line, NULL, 0));
    return (PddlLine){.type = is_remark ? PDDL_REMARK : PDDL_CHATTER};
}

PddlLine pddl_line_parse(Text line)
{
    Text parts[PARTS];
    if (!line_pattern_match(&step, line, parts, PARTS))
        return parse_other(line);
    PddlLine parsed = {.type = PDDL_INSTANT, .action = parts[ACTION]};
    if (!nanos_parse_seconds(parts[TIME], &parsed.time))
        return mistaken("Expected a time in decimal digits before the colon.");
    for (size_t i = 0; i < parts[COUNTER].length; i++)
        parsed.counter = parsed.counter * 10 + (uint32_t)(parts[COUNTER].bytes[i] - '0');
    if (parts[SNAP].length > 0) {
        parsed.type = g_ascii_tolower(parts[SNAP].bytes[0]) == 's' ? PDDL_START : PDDL_END;
    } else if (parts[DURATION].length > 0) {
        parsed.type = PDDL_DURATIVE;
        if (!nanos_parse_seconds(parts[DURATION], &parsed.duration) || parsed.duration < 0 ||
            parsed.time + parsed.duration > NANOS_LIMIT)
            return mistaken("Expected a duration of 0 or more in the brackets.");
    }
    return parsed;
}

void pddl_append_action(GString *out, Text action)
{
    g_string_append_c(out, '(');
    const size_t start = out->len;
    bool parted = false;
    for (size_t i = 0; i < action.length; i++) {
        if (g_ascii_isspace(action.bytes[i]) || strchr("(),", action.bytes[i])) {
            parted = out->len > start;
            continue;
        }
        if (parted)
            g_string_append_c(out, ' ');
        parted = false;
        g_string_append_c(out, g_ascii_tolower(action.bytes[i]));
    }
    g_string_append_c(out, ')');
}

/* Prose can hold "1: (see above)" or "2: ibid [3]", so such steps are not enough by themselves. */
bool pddl_recognise(Text head)
{
    size_t steps = 0;
    size_t others = 0;
    for (bool announced = false; head.length > 0;) {
        const Text line = text_trimmed(text_take_line(&head));
        const PddlLine parsed = pddl_line_parse(line);
        if (parsed.action.length > 0) {
            steps++;
            if (announced || (parsed.type != PDDL_INSTANT && text_count(parsed.action, '(') > 0))
                return true;
        } else if (line.length > 0) {
            others += line.bytes[0] != ';';
            announced = announced || line_pattern_match(&announcement, line, NULL, 0);
        }
    }
    return steps > others;
}
