/* A line of dbus-monitor's text, as grammar/dbus.l scans it. Any thread. */
#pragma once

#include "base/nanos.h"

typedef enum {
    DBUS_CALL,
    DBUS_RETURN,
    DBUS_ERROR,
    DBUS_SIGNAL,
    DBUS_DAMAGED, /* it only begins like one of those */
    DBUS_STRING,  /* an argument that may go on over further lines */
    DBUS_ARGUMENT,
    DBUS_INDENTED,
    DBUS_BLANK,
    DBUS_OTHER,
} DbusLineType;

typedef struct {
    DbusLineType type;
    Text text; /* all of it, with its newline if it has one */

    /* Of a message's first line */
    Nanos time;               /* NANOS_UNKNOWN before D-Bus 1.10 */
    Text sender, destination; /* the latter is empty for a broadcast */
    Text name;                /* the member, or the error's */
    uint32_t serial, reply_serial;
    bool is_addressed;
} DbusLine;

/* Replaces `records` by a DbusLine for each line. */
void dbus_scan(GString *lines, GByteArray *records);

/* A PayloadDecoder: turns the lines of arguments into {17, "text", [1, 2]}. */
void dbus_decode_arguments(GString *arguments);
