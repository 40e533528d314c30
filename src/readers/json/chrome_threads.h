/* The threads of a Chrome trace, and the names of the modules that they become. */
#pragma once

#include "readers/json/chrome_event.h"
#include "readers/json/slices.h"

typedef struct {
    Symbol process, ids; /* "12" and "12:34", among the table's own symbols */
    Symbol name;         /* likewise */
    bool has_events, name_is_final;
    Symbol module; /* in the run */

    SliceId latest;   /* the last slice in the file so far */
    GArray *begun;    /* of SliceId: those that await their end event */
    GArray *around;   /* of SliceId: those that are open where the sweep is, outermost first */
    GArray *awaiting; /* the ends of flows that wait for the next slice */
} Thread;

/* Counts from 1. */
typedef uint32_t ThreadId;

typedef struct {
    GPtrArray *all;
    GHashTable *ids;
    Symbols *symbols; /* a pid's value is the Symbol of the process's name */
    uint64_t last_key;
    ThreadId last;
} Threads;

Threads threads_new(void);
void threads_clear(Threads *threads);

static inline Thread *thread_at(const Threads *threads, ThreadId id)
{
    return threads->all->pdata[id - 1];
}

/* The event's thread, which may be new. */
ThreadId threads_find(Threads *threads, const ChromeEvent *event);

/* For EVENT_THREAD_NAME and EVENT_PROCESS_NAME. */
void threads_note_name(Threads *threads, const ChromeEvent *event);

/* Gives a module to each thread that has events and none yet. Its name is the thread's, with the
 * ids added where that is missing or not unique. */
void threads_name_modules(Threads *threads, Run *run);
