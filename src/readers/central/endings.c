#include "readers/central/endings.h"

#include "base/bisect.h"

/* With more handlers of one name at once, the oldest gets each ending, to keep the work linear. */
enum { CANDIDATE_LIMIT = 512 };

static guint ending_count(const Topic *topic)
{
    return topic->endings ? topic->endings->len : 0;
}

static const Ending *ending_at(const Topic *topic, guint index)
{
    return &g_array_index(topic->endings, Ending, index);
}

static bool could_have(const Flight *flight, const Ending *ending)
{
    return flight->alive_at < ending->moment.line;
}

/* How badly the ending fits the handler's usual time, in any unit; 0 if that is not known. */
static Nanos misfit(const Flight *flight, const Ending *ending)
{
    const Nanos usual = flight->channel->usual_handling;
    return usual == NANOS_UNKNOWN ? 0 : ABS(ending->believed - flight->believed_start - usual);
}

static Nanos expected_end(const Flight *flight)
{
    return flight->believed_start + MAX(flight->channel->usual_handling, 0);
}

static void end_by(Server *server, Flight *flight, Ending ending, bool certain)
{
    Channel *channel = flight->channel;
    if (certain) {
        const Nanos took = ending.believed - flight->believed_start;
        channel->usual_handling =
            channel->usual_handling == NANOS_UNKNOWN
                ? took
                : channel->usual_handling + (took - channel->usual_handling) / 4;
    }
    server_end_handler(server, flight, ending,
                       flight->contested ? INFERRED_ENDED : INFERRED_NOTHING);
}

static void give(Server *server, Flight *flight, guint index, bool certain)
{
    const Topic *topic = flight->channel->topic;
    const Ending ending = *ending_at(topic, index);
    g_array_remove_index(topic->endings, index);
    end_by(server, flight, ending, certain);
}

/* When a flight is due, for ranking it against others. One with no usual time is due at this
 * ending: after those that fit it, and before those that fit the next one better. */
static Nanos due(const Flight *flight, const Topic *topic)
{
    const Nanos now = ending_at(topic, 0)->believed;
    if (flight->channel->usual_handling == NANOS_UNKNOWN)
        return now;
    const bool fits = ending_count(topic) == 1 ||
                      misfit(flight, ending_at(topic, 0)) <= misfit(flight, ending_at(topic, 1));
    return expected_end(flight) + (fits ? -NANOS_DAY : NANOS_DAY);
}

/* Of the flights that could have had the first ending, the one that was due first. */
static Flight *likeliest(const Topic *topic, guint *candidates)
{
    const Ending *ending = ending_at(topic, 0);
    Flight *best = NULL;
    *candidates = 0;
    for (const GList *link = topic->handling.head; link; link = link->next) {
        Flight *flight = link->data;
        if (!could_have(flight, ending))
            continue;
        ++*candidates;
        if (!best || due(flight, topic) < due(best, topic))
            best = flight;
    }
    return best;
}

/* Some evidence was false, as when a module sends from a timer. The stalest is the least sure. */
static Flight *least_surely_alive(const Topic *topic, const Ending *ending)
{
    Flight *best = NULL;
    for (const GList *link = topic->handling.head; link; link = link->next) {
        Flight *flight = link->data;
        if (flight->started.line < ending->moment.line &&
            (!best || flight->alive_at < best->alive_at))
            best = flight;
    }
    return best;
}

void endings_settle(Server *server, Topic *topic, bool all)
{
    for (bool certain = true; ending_count(topic) > 0;) {
        guint candidates = 0;
        Flight *flight = likeliest(topic, &candidates);
        if (candidates > 1 && !all && ending_count(topic) < topic->handling.length)
            return;
        certain = certain && candidates == 1;
        if (!flight)
            flight = least_surely_alive(topic, ending_at(topic, 0));
        if (flight)
            give(server, flight, 0, certain);
        else
            g_array_remove_index(topic->endings, 0);
    }
}

bool endings_add(Server *server, Topic *topic, Ending ending)
{
    const guint candidates = topic->handling.length;
    if (candidates == 0)
        return false;
    Flight *oldest = topic->handling.head->data;
    if (candidates == 1 && ending_count(topic) == 0) {
        end_by(server, oldest, ending, !oldest->contested);
        return false;
    }
    if (!topic->endings)
        topic->endings = g_array_new(FALSE, FALSE, sizeof(Ending));
    g_array_append_val(topic->endings, ending);
    if (candidates == 1 || candidates > CANDIDATE_LIMIT) {
        oldest->contested |= candidates > 1;
        give(server, oldest, 0, !oldest->contested);
        return false;
    }
    for (const GList *link = topic->handling.head; link; link = link->next)
        ((Flight *)link->data)->contested = true;
    return true;
}

void endings_followed_by(Server *server, Topic *topic, Party *taker)
{
    const guint last = ending_count(topic) - 1;
    const Ending *ending = ending_at(topic, last);
    Flight *finished = NULL;
    guint candidates = 0;
    for (const GList *link = topic->handling.head; link; link = link->next) {
        Flight *flight = link->data;
        const Party *module = flight->channel->party;
        if (module == taker) {
            candidates++;
            if (!finished || expected_end(flight) < expected_end(finished))
                finished = flight;
        } else if (module->waiting > 0 && module->handling.length <= module->capacity) {
            /* Had it finished, its module would have taken the next message. */
            flight->alive_at = ending->moment.line;
        }
    }
    if (finished)
        give(server, finished, last, candidates == 1);
    endings_settle(server, topic, false);
}

static guint first_ending_after(const Topic *topic, LineNumber line)
{
    guint low = 0;
    BISECT(low, ending_count(topic), middle, ending_at(topic, middle)->moment.line <= line);
    return low;
}

/* The latest ending, up to `wanted`, that the flight can take and leave a taker for each before. */
static guint latest_feasible(const Flight *flight, guint first, guint wanted)
{
    const Topic *topic = flight->channel->topic;
    g_autofree guint *newly_able = g_new0(guint, ending_count(topic) + 1);
    for (const GList *link = topic->handling.head; link; link = link->next) {
        if (link->data != flight)
            newly_able[first_ending_after(topic, ((const Flight *)link->data)->alive_at)]++;
    }
    guint able = 0;
    for (guint index = 0; index < wanted; index++) {
        able += newly_able[index];
        if (index >= first && able <= index)
            return index;
    }
    return wanted;
}

bool endings_claim(Server *server, Flight *flight)
{
    Topic *topic = flight->channel->topic;
    const guint count = ending_count(topic);
    guint first = first_ending_after(topic, flight->alive_at);
    const bool certain = first + 1 == count;
    if (first == count) {
        if (first_ending_after(topic, flight->started.line) == count)
            return false;
        first = count - 1;
    }
    guint best = first;
    while (best + 1 < count &&
           misfit(flight, ending_at(topic, best + 1)) < misfit(flight, ending_at(topic, best)))
        best++;
    give(server, flight, best > first ? latest_feasible(flight, first, best) : first, certain);
    endings_settle(server, topic, false);
    return true;
}

static bool claim_one(Server *server, const Party *module)
{
    guint tried = 0;
    for (GList *link = module->handling.head; link && tried < CANDIDATE_LIMIT; link = link->next) {
        tried++;
        if (endings_claim(server, link->data))
            return true;
    }
    return false;
}

void endings_module_has_room(Server *server, Party *module, Moment now, LineNumber last_unread)
{
    while (module->handling.length >= module->capacity) {
        if (claim_one(server, module))
            continue;
        Flight *oldest = module->handling.head->data;
        if (last_unread > oldest->alive_at)
            server_end(server, oldest, OUTCOME_DONE, (Moment){now.position, LINE_NONE, false},
                       INFERRED_OUTCOME);
        else
            module->capacity = module->handling.length + 1;
    }
}

void endings_flight_is_alive(Server *server, Flight *flight, LineNumber line)
{
    flight->alive_at = line;
    endings_settle(server, flight->channel->topic, false);
}

void endings_module_is_full(Server *server, Party *module, LineNumber line)
{
    const guint count = module->handling.length;
    if (count == 0 || count > MIN(module->capacity, CANDIDATE_LIMIT))
        return;
    module->capacity = MAX(count, module->declared_capacity);
    /* Settling may free any flight, so the topics are noted first. */
    Topic *topics[CANDIDATE_LIMIT];
    guint noted = 0;
    for (const GList *link = module->handling.head; link; link = link->next) {
        Flight *flight = link->data;
        flight->alive_at = line;
        topics[noted++] = flight->channel->topic;
    }
    for (guint i = 0; i < noted; i++)
        endings_settle(server, topics[i], false);
}
