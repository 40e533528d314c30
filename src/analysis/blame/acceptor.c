#include "analysis/blame/acceptor.h"

#include "base/symbols.h"

#define STATE_NOT_YET_KNOWN UINT32_MAX

typedef struct {
    const Automaton *automaton;
    bool is_assumption;
    uint32_t offset; /* of its flags */
} Member;

/* A state is a flag for each state that each automaton may be in. */
struct Acceptor {
    GArray *members;
    uint32_t event_count, flag_count;
    Bitset alphabet, content;
    Symbols *states; /* a symbol is one less than its state */
    GArray *table;   /* the next state, by state and event */
};

static void add_members(Acceptor *acceptor, const GPtrArray *automata, bool is_assumption)
{
    for (guint i = 0; automata && i < automata->len; i++) {
        const Member member = {automata->pdata[i], is_assumption, acceptor->flag_count};
        g_array_append_val(acceptor->members, member);
        acceptor->flag_count += member.automaton->states->len;
        BITSET_FOR_EACH (event, &member.automaton->alphabet)
            bitset_put(&acceptor->alphabet, event, true);
    }
}

static void flag_reachable(const Automaton *automaton, char *flags)
{
    for (bool grew = true; grew;) {
        grew = false;
        for (guint i = 0; i < automaton->transitions->len; i++) {
            const Transition *move = &g_array_index(automaton->transitions, Transition, i);
            if (flags[move->source] && !flags[move->target]) {
                flags[move->target] = true;
                grew = true;
            }
        }
    }
}

static bool guarantees_rest(const Acceptor *acceptor, const char *flags)
{
    for (guint i = 0; i < acceptor->members->len; i++) {
        const Member *member = &g_array_index(acceptor->members, Member, i);
        bool rests = member->is_assumption;
        BITSET_FOR_EACH (state, &member->automaton->resting)
            rests = rests || flags[member->offset + state];
        if (!rests)
            return false;
    }
    return true;
}

static AcceptorState state_of(Acceptor *acceptor, const char *flags)
{
    /* One byte more, since a contract may have no automata. */
    const AcceptorState state =
        symbols_intern(acceptor->states, (Text){flags, acceptor->flag_count + 1}) + 1;
    const AcceptorState unknown = STATE_NOT_YET_KNOWN;
    while (acceptor->table->len < (state + 1) * acceptor->event_count)
        g_array_append_val(acceptor->table, unknown);
    bitset_put(&acceptor->content, state, guarantees_rest(acceptor, flags));
    return state;
}

Acceptor *acceptor_new(const GPtrArray *assumptions, const GPtrArray *guarantees,
                       uint32_t event_count, bool starts_anywhere)
{
    Acceptor *acceptor = g_new(Acceptor, 1);
    *acceptor = (Acceptor){.members = g_array_new(FALSE, FALSE, sizeof(Member)),
                           .event_count = event_count,
                           .states = symbols_new(NULL),
                           .table = g_array_new(FALSE, FALSE, sizeof(AcceptorState))};
    add_members(acceptor, assumptions, true);
    add_members(acceptor, guarantees, false);
    g_autofree char *flags = g_malloc0(acceptor->flag_count + 1);
    for (guint i = 0; i < acceptor->members->len; i++) {
        const Member *member = &g_array_index(acceptor->members, Member, i);
        flags[member->offset] = true;
        if (starts_anywhere)
            flag_reachable(member->automaton, flags + member->offset);
    }
    state_of(acceptor, flags);
    bitset_put(&acceptor->content, STATE_EXCUSED, true);
    return acceptor;
}

void acceptor_free(Acceptor *acceptor)
{
    g_array_unref(acceptor->members);
    bitset_clear(&acceptor->alphabet);
    bitset_clear(&acceptor->content);
    symbols_free(acceptor->states);
    g_array_unref(acceptor->table);
    g_free(acceptor);
}

bool acceptor_hears(const Acceptor *acceptor, EventId event)
{
    return bitset_has(&acceptor->alphabet, event);
}

/* Returns whether it rejects. Doubt about its state counts in the component's favour. */
static bool member_step(const Member *member, EventId event, const char *before, char *after)
{
    const Automaton *automaton = member->automaton;
    const uint32_t count = automaton->states->len;
    if (!bitset_has(&automaton->alphabet, event)) {
        memcpy(after, before, count);
        return false;
    }
    g_auto(Bitset) survivors = {0};
    for (guint i = 0; i < automaton->transitions->len; i++) {
        const Transition *move = &g_array_index(automaton->transitions, Transition, i);
        if (move->event == event && before[move->source]) {
            after[move->target] = true;
            bitset_put(&survivors, move->source, true);
        }
    }
    const size_t needed = member->is_assumption ? text_count((Text){before, count}, true) : 1;
    return bitset_count_below(&survivors, BITSET_END) < needed;
}

static AcceptorState work_out_step(Acceptor *acceptor, AcceptorState state, EventId event)
{
    const char *before = symbols_text(acceptor->states, state - 1).bytes;
    g_autofree char *after = g_malloc0(acceptor->flag_count + 1);
    /* Assumptions come first, so a tie excuses. */
    for (guint i = 0; i < acceptor->members->len; i++) {
        const Member *member = &g_array_index(acceptor->members, Member, i);
        if (member_step(member, event, before + member->offset, after + member->offset))
            return member->is_assumption ? STATE_EXCUSED : STATE_VIOLATED;
    }
    return state_of(acceptor, after);
}

AcceptorState acceptor_step(Acceptor *acceptor, AcceptorState state, EventId event)
{
    if (state < STATE_INITIAL)
        return state;
    const size_t cell = (size_t)state * acceptor->event_count + event;
    if (g_array_index(acceptor->table, AcceptorState, cell) == STATE_NOT_YET_KNOWN) {
        const AcceptorState next = work_out_step(acceptor, state, event);
        g_array_index(acceptor->table, AcceptorState, cell) = next;
    }
    return g_array_index(acceptor->table, AcceptorState, cell);
}

bool acceptor_is_content(const Acceptor *acceptor, AcceptorState state)
{
    return bitset_has(&acceptor->content, state);
}
