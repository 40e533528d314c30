#include "readers/ros2/names.h"

#include <inttypes.h>

/* One address. Following `leads_to` only ever goes to a lower AddressKind. */
typedef struct Address {
    struct Address *leads_to;
    Endpoint *endpoint;
    Node *node;
    bool is_named; /* whether the node has been announced */
    uint64_t gid;
} Address;

struct Names {
    Symbols *symbols;
    Symbols *hosts, *processes, *addresses, *topics, *timer_counts;
    GPtrArray *nodes, *endpoints;
};

static void free_topic(void *data)
{
    Topic *topic = data;
    g_array_unref(topic->publishes);
    g_ptr_array_unref(topic->subscriptions);
    g_free(topic);
}

static void free_endpoint(void *data)
{
    Endpoint *endpoint = data;
    g_clear_pointer(&endpoint->heard, g_hash_table_unref);
    g_free(endpoint);
}

Names *names_new(Symbols *symbols)
{
    Names *names = g_new(Names, 1);
    *names = (Names){
        .symbols = symbols,
        .hosts = symbols_new(NULL),
        .processes = symbols_new(g_free),
        .addresses = symbols_new(g_free),
        .topics = symbols_new(free_topic),
        .timer_counts = symbols_new(NULL),
        .nodes = g_ptr_array_new_with_free_func(g_free),
        .endpoints = g_ptr_array_new_with_free_func(free_endpoint),
    };
    return names;
}

void names_free(Names *names)
{
    symbols_free(names->hosts);
    symbols_free(names->processes);
    symbols_free(names->addresses);
    symbols_free(names->topics);
    symbols_free(names->timer_counts);
    g_ptr_array_unref(names->nodes);
    g_ptr_array_unref(names->endpoints);
    g_free(names);
}

G_GNUC_PRINTF(2, 3)
static Symbol intern_printed(const Names *names, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return symbols_intern(names->symbols, text_of(text));
}

Process *names_process(Names *names, const RosEvent *event)
{
    const Symbol host = symbols_intern(names->hosts, event->host);
    void **slot = symbols_value_of_numbers(names->processes, host, event->process, 0);
    if (!*slot) {
        Process *process = g_new(Process, 1);
        *process = (Process){
            .id = symbols_count(names->processes),
            .host = host,
            .stand_in.name =
                intern_printed(names, "%.*s[%" PRIu64 "]", (int)event->process_name.length,
                               event->process_name.bytes, event->process),
        };
        *slot = process;
    }
    return *slot;
}

static Address *address_of(Names *names, const Process *process, AddressKind kind, uint64_t value)
{
    void **slot = symbols_value_of_numbers(names->addresses, process->id, kind, value);
    if (!*slot)
        *slot = g_new0(Address, 1);
    return *slot;
}

static Node *add_node(Names *names, const Process *process)
{
    Node *node = g_new(Node, 1);
    *node = (Node){.name = process->stand_in.name};
    g_ptr_array_add(names->nodes, node);
    return node;
}

static Node *node_at(Names *names, const Process *process, uint64_t handle)
{
    Address *address = address_of(names, process, ADDRESS_NODE, handle);
    if (!address->node)
        address->node = add_node(names, process);
    return address->node;
}

static const Node *learn_node(Names *names, const Process *process, const RosEvent *event)
{
    Address *address = address_of(names, process, ADDRESS_NODE, event->values[ROS_SUBJECT]);
    if (!address->node || address->is_named)
        address->node = add_node(names, process);
    address->is_named = true;
    Text space = event->name_space;
    space.length -= space.length > 0 && space.bytes[space.length - 1] == '/';
    address->node->name = intern_printed(names, "%.*s/%.*s", (int)space.length, space.bytes,
                                         (int)event->name.length, event->name.bytes);
    return address->node;
}

static Topic *topic_named(Names *names, Text name)
{
    void **slot = symbols_value(names->topics, symbols_intern(names->topics, name));
    if (!*slot) {
        Topic *topic = g_new(Topic, 1);
        *topic = (Topic){
            .name = symbols_intern(names->symbols, name),
            .is_housekeeping = text_equal(name, text_of("/rosout")) ||
                               text_equal(name, text_of("/parameter_events")),
            .publishes = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
            .subscriptions = g_ptr_array_new(),
        };
        *slot = topic;
    }
    return *slot;
}

static Endpoint *add_endpoint(Names *names, Process *process, const RosEvent *event, RosRole role)
{
    Endpoint *endpoint = g_new(Endpoint, 1);
    *endpoint = (Endpoint){.role = role, .process = process, .node = &process->stand_in};
    g_ptr_array_add(names->endpoints, endpoint);
    address_of(names, process, ADDRESS_RCL, event->values[ROS_SUBJECT])->endpoint = endpoint;
    return endpoint;
}

static void learn_endpoint(Names *names, Process *process, const RosEvent *event, RosRole role)
{
    Endpoint *endpoint = add_endpoint(names, process, event, role);
    endpoint->node = node_at(names, process, event->values[ROS_RELATED]);
    endpoint->topic = topic_named(names, event->name);
    endpoint->depth = event->values[ROS_NUMBER];
    endpoint->passed = endpoint->topic->publishes->len;
    address_of(names, process, ADDRESS_RMW, event->values[ROS_RMW])->endpoint = endpoint;
    if (role == ROLE_SUBSCRIPTION)
        g_ptr_array_add(endpoint->topic->subscriptions, endpoint);
    else if (text_equal(event->name, text_of("/rosout")))
        process->log_topic = endpoint->topic;
}

static void learn_timer_node(Names *names, const Process *process, const RosEvent *event)
{
    Endpoint *timer = names_endpoint(names, process, ADDRESS_RCL, event->values[ROS_SUBJECT]);
    if (timer)
        timer->node = node_at(names, process, event->values[ROS_RELATED]);
}

/* Returns the address that the subject now leads to. */
static Address *learn_link(Names *names, const Process *process, const RosEvent *event,
                           AddressKind subject, AddressKind related)
{
    Address *target = address_of(names, process, related, event->values[ROS_RELATED]);
    address_of(names, process, subject, event->values[ROS_SUBJECT])->leads_to = target;
    return target;
}

static void learn_object(Names *names, const Process *process, const RosEvent *event)
{
    Endpoint *subscription =
        learn_link(names, process, event, ADDRESS_OBJECT, ADDRESS_RCL)->endpoint;
    if (subscription)
        subscription->objects++;
}

const Node *names_learn(Names *names, Process *process, const RosEvent *event)
{
    switch (event->type) {
    case ROS_NODE_INIT:
        return learn_node(names, process, event);
    case ROS_PUBLISHER_INIT:
        learn_endpoint(names, process, event, ROLE_PUBLISHER);
        break;
    case ROS_SUBSCRIPTION_INIT:
        learn_endpoint(names, process, event, ROLE_SUBSCRIPTION);
        break;
    case ROS_SERVICE_INIT:
        learn_endpoint(names, process, event, ROLE_SERVICE);
        break;
    case ROS_CLIENT_INIT:
        learn_endpoint(names, process, event, ROLE_CLIENT);
        break;
    case ROS_CLIENT_GID:
        address_of(names, process, ADDRESS_RMW, event->values[ROS_RMW])->gid =
            event->values[ROS_RELATED];
        break;
    case ROS_TIMER_INIT:
        add_endpoint(names, process, event, ROLE_TIMER)->period = (Nanos)event->values[ROS_NUMBER];
        break;
    case ROS_TIMER_NODE:
        learn_timer_node(names, process, event);
        break;
    case ROS_SUBSCRIPTION_OBJECT:
        learn_object(names, process, event);
        break;
    case ROS_SUBSCRIPTION_CALLBACK:
    case ROS_HANDLE_CALLBACK:
        learn_link(names, process, event, ADDRESS_CALLBACK,
                   event->type == ROS_HANDLE_CALLBACK ? ADDRESS_RCL : ADDRESS_OBJECT);
        process->has_callbacks = true;
        break;
    case ROS_RING_TO_BUFFER:
        learn_link(names, process, event, ADDRESS_RING, ADDRESS_BUFFER);
        break;
    case ROS_BUFFER_TO_OBJECT:
        learn_link(names, process, event, ADDRESS_BUFFER, ADDRESS_OBJECT);
        break;
    default:
        g_assert_not_reached();
    }
    return NULL;
}

Endpoint *names_endpoint(Names *names, const Process *process, AddressKind kind, uint64_t address)
{
    const Address *end = address_of(names, process, kind, address);
    while (end->leads_to)
        end = end->leads_to;
    return end->endpoint;
}

uint64_t names_client_gid(Names *names, const Process *process, uint64_t rmw_handle)
{
    return address_of(names, process, ADDRESS_RMW, rmw_handle)->gid;
}

Symbol names_timer(Names *names, Endpoint *timer)
{
    if (timer->timer_name != SYMBOL_NONE)
        return timer->timer_name;
    const Caption period = nanos_as_duration(CLAMP(timer->period, 0, NANOS_LIMIT));
    const Symbol first = intern_printed(names, "timer %s", period.text);
    void **earlier = symbols_value_of_numbers(names->timer_counts, timer->node->name, first, 0);
    const guint count = GPOINTER_TO_UINT(*earlier) + 1;
    *earlier = GUINT_TO_POINTER(count);
    timer->timer_name =
        count == 1 ? first : intern_printed(names, "timer %s #%u", period.text, count);
    return timer->timer_name;
}

Symbol names_stand_in(Names *names, const char *what, uint64_t address)
{
    Caption name;
    g_snprintf(name.text, sizeof name.text, "%s 0x%" PRIx64, what, address);
    return symbols_intern(names->symbols, text_of(name.text));
}

const GPtrArray *names_endpoints(const Names *names)
{
    return names->endpoints;
}
