#include "simulator.h"

enum { MODULES = 6, TOPICS = 9, TIMERS = 3, ID_LIMIT = 4096, NO_ID = -1 };

typedef struct {
    int sender;
    int period;  /* 0 if a handler sends it */
    int trigger; /* the topic whose handler does */
    bool is_query;
    int usual[MODULES]; /* milliseconds; 0 for those that do not subscribe */
} Topic;

typedef struct {
    bool used, handling;
    DeliveryId delivery;
    int ends_at, parent_id;
} Slot;

typedef struct {
    GRand *random;
    const char *flags;
    Simulation out;
    LineNumber line;
    int now, start;
    Topic topics[TOPICS];
    int capacity[MODULES], limit[MODULES], handling[MODULES];
    bool down[MODULES];
    GQueue queues[MODULES]; /* of ids */
    Slot slots[ID_LIMIT];
    int slots_used;
} World;

const char *simulated_module_name(int module)
{
    static const char *const names[MODULES] = {"./nav", "arm control", "cam-2.1",
                                               "*log*", "x",           "a_long_name_indeed"};
    return names[module];
}

static bool logs(const World *world, char flag)
{
    return strchr(world->flags, flag) != NULL;
}

static int between(const World *world, int least, int most)
{
    return g_rand_int_range(world->random, least, most + 1);
}

static Nanos clock_time(const World *world)
{
    return (Nanos)((world->start + world->now) / 10) * 10 * NANOS_MILLISECOND;
}

static TrueDelivery *truth_of(const World *world, int id)
{
    return &g_array_index(world->out.truth, TrueDelivery, world->slots[id].delivery - 1);
}

G_GNUC_PRINTF(2, 3) static void put(World *world, const char *format, ...)
{
    const size_t start = world->out.log->len;
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(world->out.log, format, arguments);
    va_end(arguments);
    world->line += (LineNumber)text_count(text_skip(text_of_string(world->out.log), start), '\n');
}

static void put_id(World *world, char flag, int id)
{
    if (logs(world, flag))
        put(world, " {%d}", id);
}

static void put_time(World *world, const char *end)
{
    const int ticks = (world->start + world->now) / 10;
    if (logs(world, 't'))
        put(world, " %2d:%02d:%02d.%02d", ticks / 360000 % 24, ticks / 6000 % 60, ticks / 100 % 60,
            ticks % 100);
    put(world, "%s", end);
}

static void put_subject(World *world, const char *word, int id)
{
    put(world, "%-9s      topic_%d", word, truth_of(world, id)->topic);
    put_id(world, 'r', id);
    put(world, ":");
}

static const char *class_of(const World *world, int id)
{
    return world->topics[truth_of(world, id)->topic].is_query ? "Query" : "Broadcast";
}

static void finish(World *world, int id, Outcome outcome)
{
    truth_of(world, id)->outcome = outcome;
    if (outcome != OUTCOME_LOST)
        truth_of(world, id)->times[STAGE_ENDED] = clock_time(world);
    world->slots[id].used = false;
}

static void start_handling(World *world, int id)
{
    TrueDelivery *truth = truth_of(world, id);
    const int usual = world->topics[truth->topic].usual[truth->to];
    truth->times[STAGE_STARTED] = clock_time(world);
    truth->has_data = logs(world, 'd');
    world->slots[id].handling = true;
    world->slots[id].ends_at = world->now + usual + between(world, 0, usual / 8);
    world->handling[truth->to]++;
    put(world, " --> %-15s (Sent)", simulated_module_name(truth->to));
    put_time(world, "\n");
    if (truth->has_data)
        put(world, "    {%u, \"two\nlines\", <1, \n     2>}\n", world->slots[id].delivery);
    if (logs(world, 'h'))
        put(world, "%5u: Msg: 1.00%%, Mon: 0.00%%, Wait 99.00%%, Msg: (4, 0) Ave: (6, 0)\n",
            world->line % 20);
}

static void drop_oldest(World *world, int module)
{
    const int id = GPOINTER_TO_INT(g_queue_pop_head(&world->queues[module]));
    if (logs(world, 's')) {
        put(world, "PENDING LIMIT: Deleted message topic_%d", truth_of(world, id)->topic);
        put_id(world, 'r', id);
        put_time(world, "\n");
    }
    finish(world, id, OUTCOME_DROPPED);
}

static void deliver(World *world, int topic, int to, int parent_id)
{
    int id = 0;
    while (world->slots[id].used)
        id++;
    g_assert_cmpint(id, <, ID_LIMIT - 1);
    world->slots_used = MAX(world->slots_used, id + 1);
    const bool direct = world->handling[to] < world->capacity[to];
    /* Without status lines a drop leaves no trace, so there are none. */
    if (!direct && logs(world, 's') && (int)world->queues[to].length >= world->limit[to])
        drop_oldest(world, to);
    const TrueDelivery truth = {
        .topic = topic,
        .from = world->topics[topic].sender,
        .to = to,
        .times = {clock_time(world), NANOS_UNKNOWN, NANOS_UNKNOWN},
        .parent = parent_id == NO_ID ? DELIVERY_NONE : world->slots[parent_id].delivery,
        .line = world->line + 1,
    };
    g_array_append_val(world->out.truth, truth);
    world->slots[id] =
        (Slot){.used = true, .delivery = world->out.truth->len, .parent_id = parent_id};
    put_subject(world, class_of(world, id), id);
    put(world, " %10s", simulated_module_name(truth.from));
    put_id(world, 'p', parent_id);
    if (direct) {
        start_handling(world, id);
        return;
    }
    put(world, " --> Resource %-6s (Pending)", simulated_module_name(to));
    put_time(world, "\n");
    g_queue_push_tail(&world->queues[to], GINT_TO_POINTER(id));
}

static void send(World *world, int topic, int parent_id)
{
    for (int to = 0; to < MODULES; to++) {
        if (world->topics[topic].usual[to] > 0 && !world->down[to])
            deliver(world, topic, to, parent_id);
    }
}

static void end_handling(World *world, int id)
{
    const TrueDelivery truth = *truth_of(world, id);
    for (int topic = TIMERS; topic < TOPICS; topic++) {
        if (world->topics[topic].trigger == truth.topic && world->topics[topic].sender == truth.to)
            send(world, topic, id);
    }
    const bool is_query = world->topics[truth.topic].is_query;
    const bool replies = is_query && between(world, 0, 30) > 0;
    put_subject(world, replies ? "  Reply" : "  Done", id);
    if (replies) {
        put(world, " %10s --> %-15s", simulated_module_name(truth.to),
            simulated_module_name(truth.from));
        put_id(world, 'p', world->slots[id].parent_id);
    }
    put_time(world, "\n");
    const Outcome query_outcome = replies ? OUTCOME_REPLIED : OUTCOME_UNANSWERED;
    finish(world, id, is_query ? query_outcome : OUTCOME_DONE);
    world->handling[truth.to]--;
    if (world->queues[truth.to].length > 0) {
        const int next = GPOINTER_TO_INT(g_queue_pop_head(&world->queues[truth.to]));
        put_subject(world, class_of(world, next), next);
        put(world, " Resource %s", simulated_module_name(truth.to));
        start_handling(world, next);
    }
}

static void connect_module(World *world, int module)
{
    world->down[module] = false;
    put(world, " Received a new connection: %d\n   modName : %s\n   hostName: localhost\n", module,
        simulated_module_name(module));
    if (world->capacity[module] > 1 && logs(world, 's'))
        put(world, "\nWARNING: Capacity of %d:%s changed to %d\n", module,
            simulated_module_name(module), world->capacity[module]);
}

static void lose(World *world, int id)
{
    put(world, "Clearing handler for message topic_%d", truth_of(world, id)->topic);
    put_id(world, 'r', id);
    put(world, "\n");
    finish(world, id, OUTCOME_LOST);
}

static void crash(World *world, int module)
{
    const char *name = simulated_module_name(module);
    put(world,
        "Closed Connection Detected from: sd: 7: \n Closing %s on localhost\nclose Module: Closing "
        "%s\n",
        name, name);
    for (int id = 0; id < world->slots_used; id++) {
        if (world->slots[id].used && world->slots[id].handling && truth_of(world, id)->to == module)
            lose(world, id);
    }
    while (world->queues[module].length > 0)
        lose(world, GPOINTER_TO_INT(g_queue_pop_head(&world->queues[module])));
    world->handling[module] = 0;
    world->down[module] = true;
}

static void invent_topic(World *world, int index)
{
    Topic *topic = &world->topics[index];
    topic->trigger = index < TIMERS ? -1 : between(world, 0, index - 1);
    topic->period = index < TIMERS ? between(world, 40, 250) : 0;
    do
        topic->sender = between(world, 0, MODULES - 1);
    while (index >= TIMERS && world->topics[topic->trigger].usual[topic->sender] == 0);
    topic->is_query = between(world, 0, 3) == 0;
    for (int count = topic->is_query ? 1 : between(world, 1, 3); count > 0;) {
        const int to = between(world, 0, MODULES - 1);
        if (!topic->is_query || to != topic->sender) {
            topic->usual[to] =
                between(world, 0, 2) == 0 ? between(world, 15, 60) : between(world, 1, 8);
            count--;
        }
    }
}

static void invent_system(World *world)
{
    /* Every fourth system runs across midnight. */
    world->start = between(world, 0, 3) == 0 ? 86399000 : between(world, 0, 80000000);
    put(world, "Logging Task Control Server 3.8.5 (Nov-09-09) on Sat Jan  2 16:39:56 2027\n");
    for (int module = 0; module < MODULES; module++) {
        world->capacity[module] = between(world, 0, 7) == 0 ? 2 : 1;
        world->limit[module] = between(world, 0, 2) == 0 ? between(world, 1, 4) : ID_LIMIT;
        connect_module(world, module);
    }
    for (int topic = 0; topic < TOPICS; topic++)
        invent_topic(world, topic);
}

Simulation simulate(guint32 seed, const char *flags, int milliseconds)
{
    g_autofree World *world = g_new0(World, 1);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    world->random = random;
    world->flags = flags;
    world->out = (Simulation){g_string_new(NULL), g_array_new(FALSE, FALSE, sizeof(TrueDelivery))};
    invent_system(world);
    const int victim = between(world, 0, MODULES - 1);
    const int crash_at = between(world, 0, 2 * milliseconds);
    for (; world->now < milliseconds; world->now++) {
        if (world->now == crash_at)
            crash(world, victim);
        if (world->now == crash_at + 300)
            connect_module(world, victim);
        for (int id = 0; id < world->slots_used; id++) {
            const Slot *slot = &world->slots[id];
            if (slot->used && slot->handling && slot->ends_at <= world->now)
                end_handling(world, id);
        }
        for (int topic = 0; topic < TIMERS; topic++) {
            if (world->now % world->topics[topic].period == topic &&
                !world->down[world->topics[topic].sender])
                send(world, topic, NO_ID);
        }
    }
    for (int module = 0; module < MODULES; module++)
        g_queue_clear(&world->queues[module]);
    return world->out;
}

void simulation_clear(Simulation *simulation)
{
    g_string_free(simulation->log, TRUE);
    g_array_unref(simulation->truth);
}
