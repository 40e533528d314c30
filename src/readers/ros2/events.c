#include "readers/ros2/events.h"

#define TEXT(literal)                                                                              \
    {                                                                                              \
        literal, sizeof(literal) - 1                                                               \
    }

typedef struct {
    Text name; /* without "ros2:" or "ros2_caret:", since CARET repeats events of ros2_tracing */
    RosEventType type;
    const char *fields[ROS_SLOT_COUNT];
} Tracepoint;

/* Stands for each release's spelling of the source timestamp. */
static const char any_stamp[] = "stamp";

#define ENDPOINT(kind, name)                                                                       \
    {                                                                                              \
        kind "_handle", "node_handle", "rmw_" kind "_handle", "queue_depth", NULL, name            \
    }

/* The fields are subject, related, rmw, number, flag, name and namespace. Frequent events come
 * first. */
static const Tracepoint tracepoints[] = {
    {TEXT("callback_start"), ROS_CALLBACK_START, {"callback", [ROS_FLAG] = "is_intra_process"}},
    {TEXT("callback_end"), ROS_CALLBACK_END, {"callback"}},
    {TEXT("rcl_publish"), ROS_PUBLISH, {"publisher_handle"}},
    {TEXT("rmw_publish"), ROS_RMW_PUBLISH, {[ROS_RMW] = "rmw_publisher_handle", any_stamp}},
    {TEXT("rmw_take"), ROS_TAKE, {[ROS_RMW] = "rmw_subscription_handle", any_stamp, "taken"}},
    {TEXT("dds:write"), ROS_STAMP, {[ROS_NUMBER] = any_stamp}},
    {TEXT("dds_write"), ROS_STAMP, {[ROS_NUMBER] = any_stamp}},
    {TEXT("dds_bind_addr_to_stamp"), ROS_STAMP, {[ROS_NUMBER] = any_stamp}},
    {TEXT("dispatch_subscription_callback"), ROS_DISPATCH, {"callback", [ROS_NUMBER] = any_stamp}},

    {TEXT("rclcpp_intra_publish"), ROS_INTRA_PUBLISH, {"publisher_handle", "message"}},
    {TEXT("message_construct"), ROS_INTRA_COPY, {"original_message", "constructed_message"}},
    {TEXT("dispatch_intra_process_subscription_callback"),
     ROS_INTRA_DISPATCH,
     {"callback", "message"}},
    {TEXT("rclcpp_ring_buffer_enqueue"),
     ROS_ENQUEUE,
     {"buffer", [ROS_NUMBER] = "index", "overwritten"}},
    {TEXT("rclcpp_ring_buffer_dequeue"), ROS_DEQUEUE, {"buffer", [ROS_NUMBER] = "index"}},

    {TEXT("rmw_send_request"),
     ROS_SEND_REQUEST,
     {[ROS_RMW] = "rmw_client_handle", "sequence_number"}},
    {TEXT("rmw_take_request"),
     ROS_TAKE_REQUEST,
     {[ROS_RELATED] = "client_gid", "rmw_service_handle", "sequence_number", "taken"}},
    {TEXT("rmw_send_response"),
     ROS_SEND_RESPONSE,
     {[ROS_RELATED] = "client_gid", "rmw_service_handle", "sequence_number"}},
    {TEXT("rmw_take_response"),
     ROS_TAKE_RESPONSE,
     {[ROS_RMW] = "rmw_client_handle", "sequence_number", "taken"}},

    {TEXT("rcl_node_init"), ROS_NODE_INIT, {"node_handle", [ROS_NAME] = "node_name", "namespace"}},
    {TEXT("rcl_publisher_init"), ROS_PUBLISHER_INIT, ENDPOINT("publisher", "topic_name")},
    {TEXT("rcl_subscription_init"), ROS_SUBSCRIPTION_INIT, ENDPOINT("subscription", "topic_name")},
    {TEXT("rcl_service_init"), ROS_SERVICE_INIT, ENDPOINT("service", "service_name")},
    {TEXT("rcl_client_init"), ROS_CLIENT_INIT, ENDPOINT("client", "service_name")},
    {TEXT("rmw_client_init"), ROS_CLIENT_GID, {[ROS_RELATED] = "gid", "rmw_client_handle"}},
    {TEXT("rcl_timer_init"), ROS_TIMER_INIT, {"timer_handle", [ROS_NUMBER] = "period"}},
    {TEXT("rclcpp_timer_link_node"), ROS_TIMER_NODE, {"timer_handle", "node_handle"}},
    {TEXT("rclcpp_timer_callback_added"), ROS_HANDLE_CALLBACK, {"callback", "timer_handle"}},
    {TEXT("rclcpp_service_callback_added"), ROS_HANDLE_CALLBACK, {"callback", "service_handle"}},
    {TEXT("rclcpp_subscription_init"),
     ROS_SUBSCRIPTION_OBJECT,
     {"subscription", "subscription_handle"}},
    {TEXT("rclcpp_subscription_callback_added"),
     ROS_SUBSCRIPTION_CALLBACK,
     {"callback", "subscription"}},
    {TEXT("rclcpp_buffer_to_ipb"), ROS_RING_TO_BUFFER, {"buffer", "ipb"}},
    {TEXT("rclcpp_ipb_to_subscription"), ROS_BUFFER_TO_OBJECT, {"ipb", "subscription"}},

    {TEXT("ctf:discarded"), ROS_DISCARDED, {[ROS_NUMBER] = "count"}},
    {TEXT("ctf:damaged"), ROS_DAMAGED, {[ROS_NAME] = "reason"}},
};

static inline bool skip_prefix(Text *text, const char *prefix)
{
    const bool found = text_starts_with(*text, text_of(prefix));
    if (found)
        *text = text_skip(*text, strlen(prefix));
    return found;
}

static const Tracepoint *tracepoint_named(Text name)
{
    if (!skip_prefix(&name, "ros2:"))
        skip_prefix(&name, "ros2_caret:");
    for (size_t i = 0; i < G_N_ELEMENTS(tracepoints); i++) {
        if (text_equal(name, tracepoints[i].name))
            return &tracepoints[i];
    }
    return NULL;
}

/* Removes the text up to the delimiter, and the delimiter. */
static inline Text take_until(Text *text, char delimiter)
{
    const char *end = memchr(text->bytes, delimiter, text->length);
    const Text taken = {text->bytes, end ? (size_t)(end - text->bytes) : text->length};
    *text = text_skip(*text, taken.length + (end != NULL));
    return taken;
}

static inline bool take_digits(Text *text, unsigned base, uint64_t *value)
{
    uint64_t sum = 0;
    size_t count = 0;
    for (; count < text->length; count++) {
        const unsigned byte = (unsigned char)text->bytes[count];
        if (byte - '0' < 10)
            sum = sum * base + (byte - '0');
        else if (base == 16 && byte - 'a' < 6)
            sum = sum * base + (byte - 'a' + 10);
        else
            break;
    }
    *value = sum;
    *text = text_skip(*text, count);
    return count > 0;
}

static Text take_value(Text *fields)
{
    if (!skip_prefix(fields, "\""))
        return take_until(fields, ' ');
    size_t length = 0;
    while (length < fields->length && fields->bytes[length] != '"')
        length += fields->bytes[length] == '\\' ? 2 : 1;
    const Text value = {fields->bytes, MIN(length, fields->length)};
    *fields = text_skip(*fields, MIN(length + 2, fields->length));
    return value;
}

/* A GID has 16 bytes, which some releases pad to 24. */
enum { GID_DIGITS = 32 };

static uint64_t number_of(Text value)
{
    uint64_t number = 0;
    if (skip_prefix(&value, "["))
        return text_hash((Text){value.bytes, MIN(value.length, GID_DIGITS)});
    if (skip_prefix(&value, "0x"))
        take_digits(&value, 16, &number);
    else
        take_digits(&value, 10, &number);
    return number;
}

static bool is_field(Text key, const char *field)
{
    if (field == any_stamp)
        return text_equal(key, text_of("timestamp")) ||
               text_equal(key, text_of("source_timestamp")) ||
               text_equal(key, text_of("source_stamp"));
    return field && key.length > 0 && field[0] == key.bytes[0] && text_equal(key, text_of(field));
}

static void read_fields(RosEvent *event, const Tracepoint *tracepoint, Text fields)
{
    while (fields.length > 0) {
        const Text key = take_until(&fields, '=');
        const Text value = take_value(&fields);
        RosSlot slot = 0;
        while (slot < ROS_SLOT_COUNT && !is_field(key, tracepoint->fields[slot]))
            slot++;
        if (slot < ROS_NAME)
            event->values[slot] = number_of(value);
        else if (slot == ROS_NAME)
            event->name = value;
        else if (slot == ROS_NAMESPACE)
            event->name_space = value;
    }
}

static bool take_time(Text *line, Nanos *time)
{
    uint64_t seconds = 0;
    uint64_t nanos = 0;
    if (!take_digits(line, 10, &seconds) || seconds >= NANOS_LIMIT / NANOS_SECOND ||
        !skip_prefix(line, "."))
        return false;
    const size_t length = line->length;
    if (!take_digits(line, 10, &nanos) || length - line->length != 9)
        return false;
    *time = (Nanos)(seconds * NANOS_SECOND + nanos);
    return skip_prefix(line, " ");
}

static bool read_origin(RosEvent *event, Text origin)
{
    const char *bracket = memrchr(origin.bytes, '[', origin.length);
    if (!bracket)
        return false;
    event->process_name = (Text){origin.bytes, (size_t)(bracket - origin.bytes)};
    origin = text_skip(origin, event->process_name.length + 1);
    return take_digits(&origin, 10, &event->process) && skip_prefix(&origin, "/") &&
           take_digits(&origin, 10, &event->thread) && text_equal(origin, text_of("]"));
}

static inline void parse(RosEvent *event, Text line)
{
    *event = (RosEvent){.type = ROS_UNREADABLE, .name = TEXT(""), .name_space = TEXT("")};
    if (!take_time(&line, &event->time))
        return;
    event->host = take_until(&line, ' ');
    if (!read_origin(event, take_until(&line, ' ')) || line.length == 0)
        return;
    const Tracepoint *tracepoint = tracepoint_named(take_until(&line, ' '));
    event->type = tracepoint ? tracepoint->type : ROS_OTHER;
    if (tracepoint)
        read_fields(event, tracepoint, line);
}

RosEvent ros_event_parse(Text line)
{
    RosEvent event;
    parse(&event, text_trimmed(line));
    return event;
}

void ros_events_scan(GString *lines, GByteArray *records)
{
    Text rest = text_of_string(lines);
    g_byte_array_set_size(records, (guint)((text_count(rest, '\n') + 1) * sizeof(RosEvent)));
    RosEvent *events = (RosEvent *)(void *)records->data;
    size_t count = 0;
    for (uint32_t index = 0; rest.length > 0; index++) {
        const Text line = text_trimmed(text_take_line(&rest));
        if (line.length == 0)
            continue;
        parse(&events[count], line);
        events[count++].index = index;
    }
    g_byte_array_set_size(records, (guint)(count * sizeof(RosEvent)));
}
