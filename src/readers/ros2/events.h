/* The events of ros2_tracing and CARET, scanned from the lines of input/ctf/listing.h. Any thread.
 */
#pragma once

#include "base/nanos.h"

typedef enum {
    ROS_UNREADABLE,
    ROS_OTHER,
    ROS_DISCARDED,
    ROS_DAMAGED,

    ROS_NODE_INIT,
    ROS_PUBLISHER_INIT,
    ROS_SUBSCRIPTION_INIT,
    ROS_SERVICE_INIT,
    ROS_CLIENT_INIT,
    ROS_CLIENT_GID,
    ROS_TIMER_INIT,
    ROS_TIMER_NODE,
    ROS_SUBSCRIPTION_OBJECT,
    ROS_SUBSCRIPTION_CALLBACK,
    ROS_HANDLE_CALLBACK, /* of a timer or a service */
    ROS_RING_TO_BUFFER,
    ROS_BUFFER_TO_OBJECT,

    ROS_PUBLISH,
    ROS_RMW_PUBLISH,
    ROS_STAMP,
    ROS_TAKE,
    ROS_DISPATCH,
    ROS_INTRA_PUBLISH,
    ROS_INTRA_COPY,
    ROS_INTRA_DISPATCH,
    ROS_ENQUEUE,
    ROS_DEQUEUE,
    ROS_SEND_REQUEST,
    ROS_TAKE_REQUEST,
    ROS_SEND_RESPONSE,
    ROS_TAKE_RESPONSE,
    ROS_CALLBACK_START,
    ROS_CALLBACK_END,
} RosEventType;

static inline bool ros_event_announces(RosEventType type)
{
    return type >= ROS_NODE_INIT && type <= ROS_BUFFER_TO_OBJECT;
}

/* The table in events.c says which field of each event fills which of these. */
typedef enum {
    ROS_SUBJECT, /* the address that the event is about */
    ROS_RELATED, /* a second address, or the hash of a GID */
    ROS_RMW,     /* the subject's handle in the middleware */
    ROS_NUMBER,
    ROS_FLAG,
    ROS_NAME,
    ROS_NAMESPACE,
    ROS_SLOT_COUNT,
} RosSlot;

typedef struct {
    RosEventType type;
    uint32_t index; /* of its line in the block */
    Nanos time;
    Text host, process_name;
    uint64_t process, thread;
    uint64_t values[ROS_NAME]; /* 0 where the release has no such field */
    Text name, name_space;     /* without their quotes */
} RosEvent;

/* Replaces `records` by a RosEvent for each line that is not empty. They point into `lines`. */
void ros_events_scan(GString *lines, GByteArray *records);

RosEvent ros_event_parse(Text line);
