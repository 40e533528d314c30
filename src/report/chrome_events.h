/* A file of Chrome trace events. Each module or timeline is a process, with as many threads as it
 * takes for the slices on each to nest. */
#pragma once

#include "model/run.h"
#include "report/value.h"

#include <stdio.h>

typedef struct EventFile EventFile;

/* A thread; counts from 1. */
typedef uint32_t TrackId;

typedef enum { GROUP_OF_MODULE, GROUP_OF_TIMELINE, GROUP_KIND_COUNT } GroupKind;

typedef struct {
    Interval times;
    Symbol group;
    uint32_t index;     /* from 1 */
    uint32_t enclosing; /* the index of the slice that it should lie in, or 0 */
} TrackRequest;

typedef struct {
    const char *phase, *category;
    Text name;
    TrackId track;
    Interval times; /* only the phase X has an end */
} Event;

EventFile *event_file_new(FILE *out, const Run *run);

/* Also frees the file. Errors are left in the stream's error flag. */
void event_file_finish(EventFile *file);

/* Reorders the requests, and sets the element of `tracks` at the index of each. */
void event_file_assign_tracks(EventFile *file, GroupKind kind, GArray *requests, TrackId *tracks);
TrackId event_file_first_track(EventFile *file, GroupKind kind, Symbol name);

/* `more` has further fields of the event, and may be NULL. */
void event_file_add(EventFile *file, Event event, const Record *more);
void event_file_add_slice(EventFile *file, Event event, const Record *args);
