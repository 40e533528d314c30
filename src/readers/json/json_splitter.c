#include "readers/json/json_splitter.h"

#include "base/input_limits.h"
#include "readers/json/json_copier.h"
#include "readers/json/json_head.h"
#include "readers/json/json_outline.h"

#include <unistd.h>

enum {
    KEY_LIMIT = 40,
    HEAD_LIMIT = 1024 * 1024,
    LANDMARK_SPACING = 16 * 1024,
};

typedef enum { OUTSIDE, IN_LIST, IN_RECORD, IN_DAMAGE } Place;

typedef struct {
    const JsonLayout *layout;
    ByteStream *stream;
    GString *head; /* NULL once it has shown whether the records stand bare */
    bool bare;
    bool closed; /* no record has begun since a list ended */
    int64_t closed_depth;
    Place place;

    Quoting quoting;      /* outside the records */
    GString *key;         /* the last string outside the records */
    int64_t depth;        /* outside the records */
    JsonOutline *outline; /* NULL unless the layout has documents */
    bool at_line_start;

    GString *record; /* as much of one as has come */
    JsonCopier copier;
    bool is_heading;

    GString *heading; /* waits for a record that it is about */
    GString *held;    /* records that wait for their heading */
    bool has_heading;
    int64_t heading_depth; /* of the object that the heading and the list are in */

    GArray *landmarks;
    uint64_t file_offset, text_offset; /* of the bytes being split, and of the start of the lines */
} Splitter;

static void release_held(Splitter *splitter, GString *lines)
{
    if (!splitter->has_heading && splitter->held->len > 0)
        g_string_printf(splitter->heading, "{\"%s\":{}}\n", splitter->layout->heading_key);
    text_append(lines, text_of_string(splitter->heading));
    text_append(lines, text_of_string(splitter->held));
    g_string_truncate(splitter->heading, 0);
    g_string_truncate(splitter->held, 0);
}

static void drop_heading(Splitter *splitter, GString *lines)
{
    if (splitter->held->len > 0)
        release_held(splitter, lines);
    g_string_truncate(splitter->heading, 0);
    splitter->has_heading = false;
}

static void end_record(Splitter *splitter, GString *lines)
{
    if (splitter->is_heading)
        g_string_append_c(splitter->record, '}');
    g_string_append_c(splitter->record, '\n');
    const Text record = text_of_string(splitter->record);
    if (splitter->is_heading) {
        text_append(g_string_truncate(splitter->heading, 0), record);
        splitter->has_heading = true;
        if (splitter->held->len > 0)
            release_held(splitter, lines);
    } else if (splitter->layout->heading_key && !splitter->bare) {
        text_append(splitter->held, record);
        if (splitter->has_heading)
            release_held(splitter, lines);
    } else {
        text_append(lines, record);
    }
    g_string_truncate(splitter->record, 0);
    splitter->place = splitter->is_heading ? OUTSIDE : IN_LIST;
    splitter->is_heading = false;
}

static void begin_record(Splitter *splitter)
{
    g_string_append_c(splitter->record, '{');
    splitter->closed = false;
    splitter->place = IN_RECORD;
    splitter->copier = json_copier_in_object();
}

static bool is_last_key(const Splitter *splitter, const char *key)
{
    return key && g_str_equal(splitter->key->str, key);
}

static void begin_damage(Splitter *splitter)
{
    splitter->place = IN_DAMAGE;
    if (splitter->outline)
        json_outline_excuse(splitter->outline);
}

static void add_to_outline(const Splitter *splitter, char byte, GString *lines)
{
    if (splitter->outline && !splitter->bare)
        json_outline_add(splitter->outline, byte, lines);
}

/* A record's key beside the list, and not in another, shows that a stray bracket ended the list. */
static bool shows_false_end(const Splitter *splitter)
{
    return splitter->layout->has_one_list && splitter->closed &&
           splitter->depth <= splitter->closed_depth + 1 &&
           is_last_key(splitter, splitter->layout->own_key);
}

static void pass_outside(Splitter *splitter, char byte, GString *lines)
{
    add_to_outline(splitter, byte, lines);
    if (splitter->quoting != NO_STRING) {
        const bool plain = splitter->quoting == IN_STRING;
        splitter->quoting = byte == '\n' || (plain && byte == '"') ? NO_STRING
                            : plain && byte == '\\'                ? AFTER_BACKSLASH
                                                                   : IN_STRING;
        if (splitter->quoting != NO_STRING && splitter->key->len < KEY_LIMIT)
            g_string_append_c(splitter->key, byte);
        return;
    }
    if (byte == '"') {
        splitter->quoting = IN_STRING;
    } else if (byte == '[' && is_last_key(splitter, splitter->layout->list_key)) {
        splitter->place = IN_LIST;
        if (!splitter->has_heading)
            splitter->heading_depth = splitter->depth - 2;
    } else if (byte == '{' && is_last_key(splitter, splitter->layout->heading_key)) {
        g_string_printf(splitter->record, "{\"%s\":", splitter->key->str);
        splitter->is_heading = true;
        splitter->heading_depth = splitter->depth;
        begin_record(splitter);
        add_to_outline(splitter, '}', lines);
    } else if (byte == ':' && shows_false_end(splitter)) {
        g_string_printf(splitter->record, JSON_DAMAGE_MARK "\"%s\":", splitter->key->str);
        g_string_truncate(splitter->key, 0);
        begin_damage(splitter);
    } else if (byte == '{' || byte == '[') {
        splitter->depth++;
    } else if ((byte == '}' || byte == ']') && --splitter->depth < splitter->heading_depth) {
        drop_heading(splitter, lines);
    }
    if (byte != ':' && !json_is_blank(byte))
        g_string_truncate(splitter->key, 0);
}

static void pass_in_list(Splitter *splitter, char byte, GString *lines)
{
    if (byte == '{') {
        begin_record(splitter);
    } else if (byte == ']') {
        splitter->closed = true;
        splitter->closed_depth = splitter->depth;
        splitter->place = splitter->bare ? IN_LIST : OUTSIDE;
        add_to_outline(splitter, byte, lines);
    } else if (byte != ',' && byte != '[' && byte != '}' && !json_is_blank(byte)) {
        g_string_append_c(splitter->record, byte);
        begin_damage(splitter);
    }
}

/* If the damaged text has reached the start of an object with this key, goes on from there. */
static bool resume_at(Splitter *splitter, const char *key, bool is_record, GString *lines)
{
    GString *record = splitter->record;
    const size_t length = strlen(key) + strlen("{\"\":");
    if (record->len <= length || memcmp(record->str + record->len - length, "{\"", 2) != 0 ||
        memcmp(record->str + record->len - length + 2, key, strlen(key)) != 0 ||
        record->str[record->len - length - 1] == ':')
        return false;
    g_string_truncate(record, record->len - length);
    end_record(splitter, lines);
    if (is_record) {
        begin_record(splitter);
        g_string_append_printf(record, "\"%s\":", key);
    } else {
        drop_heading(splitter, lines);
        g_string_assign(splitter->key, key);
        splitter->place = OUTSIDE;
        splitter->quoting = NO_STRING;
    }
    return true;
}

/* Quotes can no longer be trusted here. */
static void pass_damage(Splitter *splitter, char byte, GString *lines)
{
    enum { SPARE = 64 * 1024 };
    if (splitter->record->len > LINE_LENGTH_LIMIT + 2 * SPARE)
        g_string_erase(splitter->record, LINE_LENGTH_LIMIT, SPARE);
    if (!json_is_blank(byte))
        g_string_append_c(splitter->record, byte);
    const JsonLayout *layout = splitter->layout;
    if (byte != ':' ||
        (layout->heading_key && resume_at(splitter, layout->heading_key, splitter->bare, lines)))
        return;
    for (const char *const *key = layout->first_keys;
         *key && !resume_at(splitter, *key, true, lines);)
        key++;
}

/* Returns where it stopped. */
static const char *pass_record(Splitter *splitter, const char *at, const char *end, GString *lines)
{
    const JsonCopyState state = json_copy(&splitter->copier, &at, end, splitter->record);
    if (state == JSON_WHOLE)
        end_record(splitter, lines);
    else if (state == JSON_DAMAGED || splitter->record->len > LINE_LENGTH_LIMIT)
        begin_damage(splitter);
    return at;
}

/* Between the records of a list, what follows depends on nothing but whether they stand bare. */
static void note_landmark(Splitter *splitter, size_t within_bytes, const GString *lines)
{
    GArray *landmarks = splitter->landmarks;
    const Landmark here = {splitter->text_offset + lines->len, splitter->file_offset + within_bytes,
                           splitter->bare};
    if (landmarks->len == 0 ||
        here.text_offset - g_array_index(landmarks, Landmark, landmarks->len - 1).text_offset >=
            LANDMARK_SPACING)
        g_array_append_val(landmarks, here);
}

static void split_piece(Splitter *splitter, Text bytes, GString *lines)
{
    for (const char *at = bytes.bytes, *end = at + bytes.length; at < end;) {
        if (splitter->place == IN_LIST)
            note_landmark(splitter, (size_t)(at - bytes.bytes), lines);
        if (splitter->place == IN_RECORD)
            at = pass_record(splitter, at, end, lines);
        else if (splitter->place == IN_LIST)
            pass_in_list(splitter, *at++, lines);
        else if (splitter->place == OUTSIDE)
            pass_outside(splitter, *at++, lines);
        else
            pass_damage(splitter, *at++, lines);
    }
    splitter->file_offset += bytes.length;
}

/* Hands out all that has begun, whole or not. */
static void end_document(Splitter *splitter, GString *lines)
{
    if (splitter->record->len > 0) {
        begin_damage(splitter);
        if (splitter->is_heading)
            g_string_append(lines, JSON_DAMAGE_MARK "\n");
        else
            end_record(splitter, lines);
    }
    drop_heading(splitter, lines);
    if (splitter->outline)
        json_outline_end(splitter->outline, lines);
    g_string_truncate(splitter->record, 0);
    g_string_truncate(splitter->key, 0);
    splitter->is_heading = false;
    splitter->place = OUTSIDE;
}

/* A line that was cut off in a list or after a key must not take in the document on the next. */
static void split(Splitter *splitter, Text bytes, GString *lines)
{
    const char *opening = splitter->bare ? NULL : splitter->layout->document_opening;
    while (bytes.length > 0) {
        if (opening && splitter->at_line_start &&
            (splitter->place != OUTSIDE || splitter->key->len > 0) &&
            text_starts_with(bytes, text_of(opening)))
            end_document(splitter, lines);
        Text piece = bytes;
        if (opening)
            piece = text_take_line(&(Text){bytes.bytes, bytes.length});
        split_piece(splitter, piece, lines);
        splitter->at_line_start = piece.bytes[piece.length - 1] == '\n';
        bytes = text_skip(bytes, piece.length);
    }
}

/* Where records stand bare, so do their headings. */
static bool has_bare_heading(const JsonLayout *layout, Text head, bool has_list)
{
    if (!layout->heading_key)
        return true;
    g_autofree char *line = g_strconcat("\n{\"", layout->heading_key, "\"", NULL);
    return text_starts_with(head, text_of(line + 1)) ||
           (!has_list && memmem(head.bytes, head.length, line, strlen(line)));
}

/* Things that are not records may have their key too, but under a heading of their own. */
static bool has_heading_before(const JsonLayout *layout, Text head, const char *place)
{
    return layout->heading_key &&
           json_after_key((Text){head.bytes, (size_t)(place - head.bytes)}, layout->heading_key)
               .bytes;
}

/* Does nothing until the head shows the layout, unless it has to. */
static void split_head(Splitter *splitter, bool forced, GString *lines)
{
    const Text head = text_without_mark(text_of_string(splitter->head));
    const char *own = json_after_key(head, splitter->layout->own_key).bytes;
    const char *list = json_after_key(head, splitter->layout->list_key).bytes;
    if (!own && !list && !forced && head.length < HEAD_LIMIT)
        return;
    const bool begins_in_list = own && (!list || own < list);
    const bool is_cut = (begins_in_list && !has_heading_before(splitter->layout, head, own)) ||
                        !json_begins_with_object(head);
    splitter->bare = begins_in_list && has_bare_heading(splitter->layout, head, list != NULL);
    splitter->place = is_cut || splitter->bare ? IN_LIST : OUTSIDE;
    /* The first object may then be a part of a record, so only a record's first key is trusted. */
    if (is_cut && !splitter->bare && splitter->layout->heading_key && (own || list)) {
        g_string_assign(splitter->record, JSON_DAMAGE_MARK);
        begin_damage(splitter);
    }
    splitter->file_offset = splitter->head->len - head.length;
    split(splitter, head, lines);
    g_string_free(g_steal_pointer(&splitter->head), TRUE);
}

void *json_splitter_begin(const JsonLayout *layout, ByteStream *stream, Text head)
{
    Splitter *splitter = g_new(Splitter, 1);
    *splitter = (Splitter){
        .layout = layout,
        .stream = stream,
        .head = g_string_new_len(head.bytes, (gssize)head.length),
        .key = g_string_new(NULL),
        .outline = layout->document_opening ? json_outline_new() : NULL,
        .record = g_string_new(NULL),
        .heading = g_string_new(NULL),
        .held = g_string_new(NULL),
        .landmarks = g_array_new(FALSE, FALSE, sizeof(Landmark)),
    };
    return splitter;
}

static bool is_complete(const Splitter *splitter)
{
    return splitter->layout->has_one_list && splitter->closed &&
           byte_stream_is_followed(splitter->stream) && byte_stream_backlog(splitter->stream) == 0;
}

static bool split_more(Splitter *splitter, GString *lines, GError **error)
{
    if (splitter->head) {
        split_head(splitter, false, lines);
        if (!splitter->head)
            return true;
    }
    Text bytes = {0};
    const bool more = !is_complete(splitter) && byte_stream_read(splitter->stream, &bytes, error) &&
                      bytes.length > 0;
    if (more && splitter->head)
        text_append(splitter->head,
                    text_skip(bytes, splitter->head->len == 0 ? text_leading_nuls(bytes) : 0));
    else if (more)
        split(splitter, bytes, lines);
    if (more)
        return true;
    if (splitter->head)
        split_head(splitter, true, lines);
    end_document(splitter, lines);
    return false;
}

bool json_splitter_read(void *data, GString *lines, GError **error)
{
    Splitter *splitter = data;
    if (splitter->landmarks->len > 1)
        g_array_remove_range(splitter->landmarks, 0, splitter->landmarks->len - 1);
    splitter->text_offset -= lines->len;
    const bool more = split_more(splitter, lines, error);
    splitter->text_offset += lines->len;
    return more;
}

const GArray *json_splitter_landmarks(const void *splitter)
{
    return ((const Splitter *)splitter)->landmarks;
}

bool json_splitter_remake(const JsonLayout *layout, int descriptor, const Page *page, char *bytes)
{
    Splitter *splitter = json_splitter_begin(layout, NULL, text_of(""));
    splitter->bare = page->state != 0;
    splitter->place = IN_LIST;
    const size_t wanted = (size_t)page->skip + page->length;
    g_autoptr(GString) lines = g_string_sized_new(wanted);
    char piece[LANDMARK_SPACING / 4];
    for (ssize_t count = 1; count > 0 && lines->len < wanted;) {
        count =
            pread(descriptor, piece, sizeof piece, (off_t)(page->offset + splitter->file_offset));
        if (count > 0)
            split(splitter, (Text){piece, (size_t)count}, lines);
        else if (splitter->record->len > 0)
            end_record(splitter, lines);
    }
    json_splitter_end(splitter);
    if (lines->len >= wanted)
        memcpy(bytes, lines->str + page->skip, page->length);
    return lines->len >= wanted;
}

void json_splitter_end(void *data)
{
    Splitter *splitter = data;
    GString *strings[] = {splitter->head, splitter->key, splitter->record, splitter->heading,
                          splitter->held};
    for (size_t i = 0; i < G_N_ELEMENTS(strings); i++) {
        if (strings[i])
            g_string_free(strings[i], TRUE);
    }
    g_clear_pointer(&splitter->outline, json_outline_free);
    g_array_unref(splitter->landmarks);
    g_free(splitter);
}
