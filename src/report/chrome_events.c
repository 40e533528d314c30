#include "report/chrome_events.h"

#include "analysis/agenda.h"
#include "model/export_categories.h"
#include "report/writer.h"

typedef struct {
    uint32_t pid;
    GArray *open; /* of TrackRequest: the slices around the latest, and that one */
} ThreadTrack;

typedef struct {
    uint32_t track_count;
    TrackId first;
    GArray *busy; /* an agenda of tracks, by the end of their outermost slice */
    GArray *idle; /* an agenda of tracks, by their number */
} Group;

struct EventFile {
    const Run *run;
    Writer *writer;
    GArray *tracks;
    Group *groups; /* by name and kind */
    size_t group_count;
};

EventFile *event_file_new(FILE *out, const Run *run)
{
    Record outer = {0};
    record_add(&outer, "displayTimeUnit", value_text(text_of("ns")));
    const size_t group_count = ((size_t)symbols_count(run->symbols) + 1) * GROUP_KIND_COUNT;
    EventFile *file = g_new(EventFile, 1);
    *file = (EventFile){run, writer_new(out, FORMAT_JSONL, NULL, &outer, "traceEvents"),
                        g_array_new(FALSE, FALSE, sizeof(ThreadTrack)), g_new0(Group, group_count),
                        group_count};
    return file;
}

static ThreadTrack *track_at(const EventFile *file, TrackId id)
{
    return &g_array_index(file->tracks, ThreadTrack, id - 1);
}

void event_file_finish(EventFile *file)
{
    writer_finish(file->writer);
    for (TrackId id = 1; id <= file->tracks->len; id++)
        g_array_unref(track_at(file, id)->open);
    for (size_t i = 0; i < file->group_count; i++) {
        g_clear_pointer(&file->groups[i].busy, g_array_unref);
        g_clear_pointer(&file->groups[i].idle, g_array_unref);
    }
    g_array_unref(file->tracks);
    g_free(file->groups);
    g_free(file);
}

/* Unlike value_text, keeps empty text. */
static Value string_of(Text text)
{
    return (Value){VALUE_TEXT, .text = text};
}

void event_file_add(EventFile *file, Event event, const Record *more)
{
    Record record;
    record.count = 0;
    record_add(&record, "name", string_of(event.name));
    record_add(&record, "cat", string_of(text_of(event.category)));
    record_add(&record, "ph", string_of(text_of(event.phase)));
    record_add(&record, "pid", value_count(track_at(file, event.track)->pid));
    record_add(&record, "tid", value_count(event.track));
    record_add(&record, "ts", (Value){VALUE_MICROSECONDS, .number = event.times.start});
    if (g_str_equal(event.phase, "X"))
        record_add(&record, "dur",
                   (Value){VALUE_MICROSECONDS, .number = event.times.end - event.times.start});
    for (size_t i = 0; more && i < more->count; i++)
        record_add(&record, more->fields[i].name, more->fields[i].value);
    writer_add(file->writer, &record);
}

void event_file_add_slice(EventFile *file, Event event, const Record *args)
{
    Record more;
    more.count = 0;
    record_add(&more, "args", (Value){VALUE_RECORD, .record = args});
    event_file_add(file, event, &more);
}

/* A process goes by the number of its first thread, as on Linux. */
static TrackId add_track(EventFile *file, Group *group, Symbol name)
{
    const TrackId id = file->tracks->len + 1;
    if (group->track_count++ == 0)
        *group = (Group){1, id, agenda_new(), agenda_new()};
    const ThreadTrack track = {group->first, g_array_new(FALSE, FALSE, sizeof(TrackRequest))};
    g_array_append_val(file->tracks, track);
    agenda_add(group->idle, (AgendaEntry){id, id});

    g_autoptr(GString) title = g_string_new(NULL);
    text_append(title, name == SYMBOL_NONE ? text_of("(no receiver)") : run_text(file->run, name));
    if (id != group->first)
        g_string_append_printf(title, " (%u)", group->track_count);
    Record args = {0};
    record_add(&args, "name", string_of(text_of_string(title)));
    if (id == group->first)
        event_file_add_slice(
            file, (Event){"M", EXPORT_CATEGORY, text_of("process_name"), id, {0, 0}}, &args);
    record_add(&args, "module", string_of(run_text(file->run, name)));
    event_file_add_slice(file, (Event){"M", EXPORT_CATEGORY, text_of("thread_name"), id, {0, 0}},
                         &args);
    return id;
}

static Group *group_of(EventFile *file, GroupKind kind, Symbol name)
{
    Group *group = &file->groups[(size_t)name * GROUP_KIND_COUNT + kind];
    if (group->track_count == 0)
        add_track(file, group, name);
    return group;
}

TrackId event_file_first_track(EventFile *file, GroupKind kind, Symbol name)
{
    return group_of(file, kind, name)->first;
}

/* By start, and the longer first, except that one which takes no time and lies in none leads. */
static int compare_requests(const void *a, const void *b)
{
    const TrackRequest *first = a;
    const TrackRequest *second = b;
    if (first->times.start != second->times.start)
        return first->times.start < second->times.start ? -1 : 1;
    const Nanos first_end = first->times.end == first->times.start && !first->enclosing
                                ? NANOS_FOREVER
                                : first->times.end;
    const Nanos second_end = second->times.end == second->times.start && !second->enclosing
                                 ? NANOS_FOREVER
                                 : second->times.end;
    return (first_end < second_end) - (first_end > second_end);
}

static bool fits_inside(ThreadTrack *track, const TrackRequest *request)
{
    for (; track->open->len > 0; track->open->len--) {
        const TrackRequest *outer = &g_array_index(track->open, TrackRequest, track->open->len - 1);
        if (outer->times.end > request->times.start)
            return outer->index == request->enclosing && request->times.end <= outer->times.end;
    }
    return false;
}

static TrackId take_idle_track(EventFile *file, Group *group, const TrackRequest *request)
{
    for (TrackId id; (id = agenda_take(group->busy, request->times.start)) != 0;)
        agenda_add(group->idle, (AgendaEntry){id, id});
    if (group->idle->len == 0)
        add_track(file, group, request->group);
    const TrackId id = agenda_take(group->idle, NANOS_FOREVER);
    agenda_add(group->busy, (AgendaEntry){request->times.end, id});
    g_array_set_size(track_at(file, id)->open, 0);
    return id;
}

void event_file_assign_tracks(EventFile *file, GroupKind kind, GArray *requests, TrackId *tracks)
{
    g_array_sort(requests, compare_requests);
    for (guint i = 0; i < requests->len; i++) {
        const TrackRequest *request = &g_array_index(requests, TrackRequest, i);
        TrackId id = tracks[request->enclosing];
        if (id == 0 || !fits_inside(track_at(file, id), request))
            id = take_idle_track(file, group_of(file, kind, request->group), request);
        g_array_append_vals(track_at(file, id)->open, request, 1);
        tracks[request->index] = id;
    }
}
