/* One parsed line of a `central` log. */
#pragma once

#include "base/nanos.h"
#include "base/text.h"

#define CENTRAL_TICK (10 * NANOS_MILLISECOND)

enum {
    CENTRAL_ID_NONE = -1,   /* logged as "no parent" */
    CENTRAL_ID_ABSENT = -2, /* not logged */
};

typedef enum {
    /* Text, whose whole line is in `name` */
    CENTRAL_UNREAD,
    CENTRAL_BLANK,
    CENTRAL_NOTICE,
    CENTRAL_PAYLOAD,
    /* The server and its modules, with the rest of the line in `name` */
    CENTRAL_HEADER,
    CENTRAL_CAPACITY,
    CENTRAL_CONNECT,
    CENTRAL_LEAVE,
    CENTRAL_CRASH,
    CENTRAL_CLOSE,
    /* Traffic */
    CENTRAL_SENT,
    CENTRAL_PENDING, /* queued, held, or put back */
    CENTRAL_DONE,
    CENTRAL_FAILURE, /* with the reason in `to` */
    CENTRAL_REPLY,
    CENTRAL_DROP,
    CENTRAL_TRANSFER,
    CENTRAL_CLEAR,
    CENTRAL_TERMINATE,
} CentralLineType;

/* Where the linker notes what a name that recurs stands for. Only its thread touches this. */
typedef struct {
    uint32_t server; /* which run of the server the rest is about, counted from 1 */
    void *meaning;
    const void *class;
} CentralNote;

typedef struct {
    CentralLineType type;
    uint32_t index; /* counts lines from 0 within the block */
    int32_t id, parent;
    Nanos time; /* of day, or NANOS_UNKNOWN */
    Text class_name, name, from, to;
    CentralNote *name_note, *from_note, *to_note; /* may be NULL */
    uint32_t further_lines;                       /* of a payload, which `name` also holds */
} CentralLine;

#define CENTRAL_LINE_EMPTY                                                                         \
    ((CentralLine){.id = CENTRAL_ID_ABSENT, .parent = CENTRAL_ID_ABSENT, .time = NANOS_UNKNOWN})

static inline bool central_line_is_text(const CentralLine *line)
{
    return line->type <= CENTRAL_PAYLOAD;
}

static inline bool central_line_is_traffic(const CentralLine *line)
{
    return line->type >= CENTRAL_SENT;
}

/* Replaces `records` by an array of CentralLine that point into `lines`. Any thread. */
void central_scan(GString *lines, GByteArray *records);

/* Ends the last line, and makes room for two bytes after it. Returns the length. */
size_t central_end_lines(GString *lines);

/* Appends the records of some of those lines. It borrows the two bytes after them meanwhile. */
void central_parse(char *lines, size_t length, uint32_t first_index, GByteArray *records);
