#include "input/ctf/babeltrace/event_text.h"

#define ABSENT UINT64_MAX

typedef enum {
    SHAPE_UNSIGNED,
    SHAPE_SIGNED,
    SHAPE_ADDRESS,
    SHAPE_STRING,
    SHAPE_OTHER,
} Shape;

typedef struct {
    GString *label; /* " name=" */
    Shape shape;
} Member;

/* A number from the event's context, or else one that holds for the whole trace. */
typedef struct {
    uint64_t index;
    Shape shape;
    uint64_t otherwise;
} ContextNumber;

typedef struct {
    GString *host; /* with a space on each side */
    GString *name; /* with the "] " before it */
    uint64_t process_name_index;
    const char *trace_process_name;
    ContextNumber process, thread;
    GArray *members;
} Layout;

struct EventWriter {
    GHashTable *layouts; /* by bt_event_class */
};

/* Writing is a third of the time that a trace takes to load, hence no printf, and no call for each
 * append. */
static inline char *extend(GString *lines, size_t count)
{
    const size_t length = lines->len;
    if (length + count < lines->allocated_len)
        lines->len += count;
    else
        g_string_set_size(lines, length + count);
    return lines->str + length;
}

static inline void put(GString *lines, Text text)
{
    memcpy(extend(lines, text.length), text.bytes, text.length);
}

static inline void put_char(GString *lines, char character)
{
    *extend(lines, 1) = character;
}

static void end_line(GString *lines)
{
    put_char(lines, '\n');
    lines->str[lines->len] = '\0';
}

static inline void put_digits(GString *lines, uint64_t value, unsigned base, size_t count)
{
    for (char *digits = extend(lines, count); count > 0; value /= base)
        digits[--count] = "0123456789abcdef"[value % base];
}

static void put_unsigned(GString *lines, uint64_t value)
{
    size_t count = 1;
    for (uint64_t power = 1; power <= value / 10; power *= 10)
        count++;
    put_digits(lines, value, 10, count);
}

static uint64_t put_sign(GString *lines, int64_t value)
{
    if (value < 0)
        put_char(lines, '-');
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

static void put_time(GString *lines, Nanos time)
{
    const uint64_t size = put_sign(lines, time);
    put_unsigned(lines, size / NANOS_SECOND);
    put_char(lines, '.');
    put_digits(lines, size % NANOS_SECOND, 10, 9);
}

static void put_address(GString *lines, uint64_t value)
{
    put(lines, text_of("0x"));
    put_digits(lines, value, 16, (size_t)(67 - __builtin_clzll(value | 1)) / 4);
}

/* With "_" for what would end a word. */
static void put_word(GString *lines, const char *word)
{
    const size_t length = strlen(word);
    char *copy = extend(lines, MAX(length, 1));
    copy[0] = '-';
    for (size_t i = 0; i < length; i++)
        copy[i] = (char)((unsigned char)word[i] <= ' ' ? '_' : word[i]);
}

static void put_quoted(GString *lines, const char *string)
{
    put_char(lines, '"');
    for (; *string; string++) {
        if (*string == '"' || *string == '\\' || *string == '\n')
            put_char(lines, '\\');
        put_char(lines, (char)(*string == '\n' ? 'n' : *string));
    }
    put_char(lines, '"');
}

static Shape shape_of(const bt_field_class *class)
{
    const bt_field_class_type type = bt_field_class_get_type(class);
    if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_SIGNED_INTEGER))
        return SHAPE_SIGNED;
    if (!bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER))
        return type == BT_FIELD_CLASS_TYPE_STRING ? SHAPE_STRING : SHAPE_OTHER;
    return bt_field_class_integer_get_preferred_display_base(class) ==
                   BT_FIELD_CLASS_INTEGER_PREFERRED_DISPLAY_BASE_HEXADECIMAL
               ? SHAPE_ADDRESS
               : SHAPE_UNSIGNED;
}

static void put_field(GString *lines, const bt_field *field, Shape shape);

static void put_part(GString *lines, const bt_field *part, uint64_t index)
{
    if (index > 0)
        put_char(lines, ',');
    put_field(lines, part, shape_of(bt_field_borrow_class_const(part)));
}

/* An array of bytes, such as a GID, is one run of hexadecimal digits. */
static void put_array(GString *lines, const bt_field *array)
{
    const bt_field_class *class =
        bt_field_class_array_borrow_element_field_class_const(bt_field_borrow_class_const(array));
    const bool bytes = (shape_of(class) == SHAPE_UNSIGNED || shape_of(class) == SHAPE_ADDRESS) &&
                       bt_field_class_integer_get_field_value_range(class) == 8;
    put_char(lines, '[');
    for (uint64_t i = 0; i < bt_field_array_get_length(array); i++) {
        const bt_field *element = bt_field_array_borrow_element_field_by_index_const(array, i);
        if (bytes)
            put_digits(lines, bt_field_integer_unsigned_get_value(element), 16, 2);
        else
            put_part(lines, element, i);
    }
    put_char(lines, ']');
}

static void put_other(GString *lines, const bt_field *field)
{
    const bt_field_class_type type = bt_field_get_class_type(field);
    char real[G_ASCII_DTOSTR_BUF_SIZE];
    if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_ARRAY)) {
        put_array(lines, field);
    } else if (type == BT_FIELD_CLASS_TYPE_STRUCTURE) {
        const bt_field_class *class = bt_field_borrow_class_const(field);
        put_char(lines, '{');
        for (uint64_t i = 0; i < bt_field_class_structure_get_member_count(class); i++)
            put_part(lines, bt_field_structure_borrow_member_field_by_index_const(field, i), i);
        put_char(lines, '}');
    } else if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_VARIANT)) {
        put_part(lines, bt_field_variant_borrow_selected_option_field_const(field), 0);
    } else if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_REAL)) {
        const double value = type == BT_FIELD_CLASS_TYPE_SINGLE_PRECISION_REAL
                                 ? bt_field_real_single_precision_get_value(field)
                                 : bt_field_real_double_precision_get_value(field);
        put(lines, text_of(g_ascii_formatd(real, sizeof real, "%.15g", value)));
    } else {
        put_char(lines, '?');
    }
}

static void put_field(GString *lines, const bt_field *field, Shape shape)
{
    switch (shape) {
    case SHAPE_UNSIGNED:
        put_unsigned(lines, bt_field_integer_unsigned_get_value(field));
        break;
    case SHAPE_SIGNED:
        put_unsigned(lines, put_sign(lines, bt_field_integer_signed_get_value(field)));
        break;
    case SHAPE_ADDRESS:
        put_address(lines, bt_field_integer_unsigned_get_value(field));
        break;
    case SHAPE_STRING:
        put_quoted(lines, bt_field_string_get_value(field));
        break;
    case SHAPE_OTHER:
        put_other(lines, field);
        break;
    }
}

static const char *trace_string(const bt_trace *trace, const char *name)
{
    const bt_value *value = bt_trace_borrow_environment_entry_value_by_name_const(trace, name);
    return value && bt_value_is_string(value) ? bt_value_string_get(value) : "";
}

static uint64_t trace_number(const bt_trace *trace, const char *name)
{
    const bt_value *value = bt_trace_borrow_environment_entry_value_by_name_const(trace, name);
    return value && bt_value_is_signed_integer(value) ? (uint64_t)bt_value_integer_signed_get(value)
                                                      : 0;
}

/* `structure` may be NULL. */
static GArray *list_members(const bt_field *structure)
{
    GArray *members = g_array_new(FALSE, FALSE, sizeof(Member));
    const bt_field_class *class = structure ? bt_field_borrow_class_const(structure) : NULL;
    for (uint64_t i = 0; class && i < bt_field_class_structure_get_member_count(class); i++) {
        const bt_field_class_structure_member *member =
            bt_field_class_structure_borrow_member_by_index_const(class, i);
        const Member entry = {
            g_string_new(NULL),
            shape_of(bt_field_class_structure_member_borrow_field_class_const(member))};
        g_string_printf(entry.label, " %s=", bt_field_class_structure_member_get_name(member));
        g_array_append_val(members, entry);
    }
    return members;
}

static void free_members(GArray *members)
{
    for (guint i = 0; i < members->len; i++)
        g_string_free(g_array_index(members, Member, i).label, TRUE);
    g_array_unref(members);
}

/* The order of the context differs from one recording to the next. */
static void find_context(Layout *layout, const bt_event *event)
{
    GArray *members = list_members(bt_event_borrow_common_context_field_const(event));
    for (guint i = 0; i < members->len; i++) {
        const Member *member = &g_array_index(members, Member, i);
        const char *label = member->label->str;
        const ContextNumber number = {i, member->shape, 0};
        if (member->shape == SHAPE_STRING && g_str_equal(label, " procname="))
            layout->process_name_index = i;
        else if (member->shape >= SHAPE_STRING)
            continue;
        else if (g_str_equal(label, " vpid="))
            layout->process = number;
        else if (g_str_equal(label, " vtid=") ||
                 (g_str_equal(label, " pthread_id=") && layout->thread.index == ABSENT))
            layout->thread = number;
    }
    free_members(members);
}

static Layout *layout_new(const bt_event *event)
{
    const bt_trace *trace = bt_stream_borrow_trace_const(bt_event_borrow_stream_const(event));
    const char *name = bt_event_class_get_name(bt_event_borrow_class_const(event));
    Layout *layout = g_new(Layout, 1);
    *layout = (Layout){
        .host = g_string_new(" "),
        .name = g_string_new("] "),
        .process_name_index = ABSENT,
        .trace_process_name = trace_string(trace, "procname"),
        .process = {.index = ABSENT, .otherwise = trace_number(trace, "vpid")},
        .thread = {.index = ABSENT},
        .members = list_members(bt_event_borrow_payload_field_const(event)),
    };
    put_word(layout->host, trace_string(trace, "hostname"));
    put_char(layout->host, ' ');
    put_word(layout->name, name ? name : "");
    find_context(layout, event);
    return layout;
}

static void layout_free(void *data)
{
    Layout *layout = data;
    g_string_free(layout->host, TRUE);
    g_string_free(layout->name, TRUE);
    free_members(layout->members);
    g_free(layout);
}

EventWriter *event_writer_new(void)
{
    EventWriter *writer = g_new(EventWriter, 1);
    writer->layouts = g_hash_table_new_full(NULL, NULL, NULL, layout_free);
    return writer;
}

void event_writer_free(EventWriter *writer)
{
    g_hash_table_unref(writer->layouts);
    g_free(writer);
}

static uint64_t context_number(const bt_field *context, ContextNumber number)
{
    if (number.index == ABSENT)
        return number.otherwise;
    const bt_field *field =
        bt_field_structure_borrow_member_field_by_index_const(context, number.index);
    return number.shape == SHAPE_SIGNED ? (uint64_t)bt_field_integer_signed_get_value(field)
                                        : bt_field_integer_unsigned_get_value(field);
}

static const char *process_name(const Layout *layout, const bt_field *context)
{
    if (layout->process_name_index == ABSENT)
        return layout->trace_process_name;
    return bt_field_string_get_value(
        bt_field_structure_borrow_member_field_by_index_const(context, layout->process_name_index));
}

void event_writer_append(EventWriter *writer, GString *lines, Nanos time, const bt_event *event)
{
    const bt_event_class *class = bt_event_borrow_class_const(event);
    Layout *layout = g_hash_table_lookup(writer->layouts, class);
    if (!layout) {
        layout = layout_new(event);
        g_hash_table_insert(writer->layouts, (void *)class, layout);
    }
    const bt_field *context = bt_event_borrow_common_context_field_const(event);
    put_time(lines, time);
    put(lines, text_of_string(layout->host));
    put_word(lines, process_name(layout, context));
    put_char(lines, '[');
    put_unsigned(lines, context_number(context, layout->process));
    put_char(lines, '/');
    put_unsigned(lines, context_number(context, layout->thread));
    put(lines, text_of_string(layout->name));
    const bt_field *payload = bt_event_borrow_payload_field_const(event);
    for (guint i = 0; i < layout->members->len; i++) {
        const Member *member = &g_array_index(layout->members, Member, i);
        put(lines, text_of_string(member->label));
        put_field(lines, bt_field_structure_borrow_member_field_by_index_const(payload, i),
                  member->shape);
    }
    end_line(lines);
}

void event_text_append_discarded(GString *lines, Nanos time, uint64_t count)
{
    put_time(lines, time);
    put(lines, text_of(" - -[0/0] ctf:discarded count="));
    put_unsigned(lines, count);
    end_line(lines);
}

void event_text_append_damage(GString *lines, Nanos time, const char *sentence)
{
    put_time(lines, time);
    put(lines, text_of(" - -[0/0] ctf:damaged reason="));
    put_quoted(lines, sentence);
    end_line(lines);
}
