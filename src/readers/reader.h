/* What each log format provides, and the table of formats.
 *
 * A log is read in two steps. Scanning turns a block of whole lines into records; it keeps no
 * state, so blocks are scanned in parallel. Linking takes the records in order and adds to the run.
 * A reader without `scan` gets the lines themselves. docs/development.md shows the smallest one.
 */
#pragma once

#include "input/transcoder.h"
#include "model/run.h"
#include "readers/load_options.h"

/* A log shows its format within about this much text. */
enum { RECOGNITION_LIMIT = 1024 * 1024 };

/* A quicker `scan`. Each worker has a memory of its own, which outlives the records. */
typedef struct {
    void *(*new_memory)(void);
    void (*scan)(void *memory, GString *lines, GByteArray *records);
    GDestroyNotify free_memory;
} LearningScanner;

typedef struct {
    const char *name;
    const char *title;
    Nanos tick; /* a power of ten; a SourceClock makes it finer as the times call for */
    PayloadJoiner *join_payload;    /* for payloads that are whole lines */
    PayloadDecoder *decode_payload; /* for those that are spans; may be NULL */
    bool keys_payloads;             /* they may be JSON objects, whose keys name their fields */
    bool has_open_records;          /* nothing marks the last line of a record */
    const Transcoder *transcoder;   /* NULL if the file's own lines are read */
    PageRemaker *remake_page;       /* goes with a transcoder that gives landmarks */

    /* Optional; any thread. `head` is the log's first whole lines; with a transcoder, its first
     * bytes. */
    bool (*recognise)(Text head);
    /* Optional; any thread. Where this format would begin in a head that no reader recognised. */
    Text (*skip_banner)(Text head);
    /* Optional; any thread. For a head that no reader recognised: NULL, or what it lacks to be of
     * this format, as a sentence without the file for its subject. */
    const char *(*advise)(Text head);
    /* In place of `recognise`, for a format that is a folder of files. It needs a transcoder. */
    bool (*recognise_folder)(const char *path);

    /* Optional; any thread. Replaces `records`, which may point into `lines`. May add to `lines`.
     */
    void (*scan)(GString *lines, GByteArray *records);
    const LearningScanner *learning_scanner; /* optional */

    /* Optional; any thread. The time of day on one line, or NANOS_UNKNOWN; it paces a replay. */
    Nanos (*time_of_line)(Text line);

    /* Optional. Whether the first of these records is the rest of the line on which the piece
     * before ended. */
    bool (*completes_line)(void *linker, Text cut_line, const GByteArray *records);

    /* The options outlive the linker. */
    void *(*linker_new)(Run *run, SourceId source, const LoadOptions *options);
    void (*link)(void *linker, const GByteArray *records, LineNumber first_line);
    /* In place of `scan` and `link`. The line has its newline, unless the log ends without one. */
    void (*link_line)(void *linker, Text line, LineNumber number);
    /* Optional. Whether a log that begins with these records goes on where the linker's stopped. If
     * so, the linker takes it as its source. */
    bool (*continue_with)(void *linker, const GByteArray *records, SourceId source);
    /* Optional. Takes its place for the next piece of a rotated log. */
    bool (*continue_with_piece)(void *linker, const GByteArray *records, SourceId source);
    /* May be NULL. Adds what the linker held back, because a live log has paused. Returns whether
     * it still holds some, and wants to be called again. */
    bool (*settle)(void *linker);
    /* Settles what the end of the log decides, and frees the linker. */
    bool (*linker_finish)(void *linker, GError **error);
} Reader;

const Reader *reader_named(const char *name, GError **error);

/* NULL if no reader knows the format. `head` may end in an unfinished line, of which `unfinished`
 * is the length. Any thread. */
const Reader *reader_recognising(Text head, size_t unfinished);

/* Fails if no reader knows what the folder holds. Any thread. */
const Reader *reader_of_folder(const char *path, GError **error);

/* Says why a file that no reader recognised is not a log. Any thread. */
void reader_explain_refusal(const char *name, Text head, GError **error);

/* For `skip_banner`: from the first line that holds the mark; empty if none does. */
Text reader_skip_to(Text head, const char *mark);

/* The two steps, for either kind of reader. */
void reader_scan(const Reader *reader, GString *lines, GByteArray *records);
void reader_link(const Reader *reader, void *linker, const GByteArray *records,
                 LineNumber first_line);

/* For a reader without `scan`: the text that its records stand for, at once or line by line. */
Text reader_unscanned_lines(const GByteArray *records);
Text reader_first_line(const GByteArray *records);
void reader_link_lines(void *linker, const GByteArray *records, LineNumber first_line,
                       void (*link_line)(void *linker, Text line, LineNumber number));
