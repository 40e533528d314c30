#include "readers/dbus/peers.h"

Peers peers_new(Run *run)
{
    return (Peers){run, symbols_new(g_free)};
}

void peers_clear(Peers *peers)
{
    symbols_free(peers->addresses);
}

Peer *peers_entry(Peers *peers, Text address)
{
    const Symbol symbol = symbols_intern(peers->addresses, address);
    void **slot = symbols_value(peers->addresses, symbol);
    if (!*slot) {
        const Peer peer = {.address = symbol,
                           .is_bus = text_equal(address, text_of("org.freedesktop.DBus")),
                           .is_unique = text_starts_with(address, text_of(":"))};
        *slot = g_memdup2(&peer, sizeof peer);
    }
    return *slot;
}

Peer *peers_find(Peers *peers, Text address)
{
    Peer *peer = address.length > 0 ? peers_entry(peers, address) : NULL;
    return peer && peer->owner ? peer->owner : peer;
}

static Symbol address_in_run(const Peers *peers, const Peer *peer)
{
    return symbols_intern(peers->run->symbols, symbols_text(peers->addresses, peer->address));
}

Symbol peers_module(Peers *peers, Peer *peer)
{
    if (!peer)
        return SYMBOL_NONE;
    if (peer->module == SYMBOL_NONE)
        peer->module = address_in_run(peers, peer);
    if (peer->first_delivery == DELIVERY_NONE)
        peer->first_delivery = peers->run->deliveries.count + 1;
    return peer->module;
}

void peers_note_owner(Peers *peers, Peer *name, Peer *owner, SourceId source)
{
    if (name->is_unique || name->is_bus || !owner->is_unique)
        return;
    name->owner = owner;
    if (owner->is_named)
        return;
    const Symbol module = address_in_run(peers, name);
    if (owner->first_delivery != DELIVERY_NONE)
        run_rename_module(peers->run, owner->module, module, source, owner->first_delivery);
    owner->module = module;
    owner->is_named = true;
}

static void add_event(const Peers *peers, Symbol module, ModuleChange change, Moment moment)
{
    const ModuleEvent event = {module, change, moment.position, moment.line};
    g_array_append_val(peers->run->module_events, event);
}

void peers_change_owner(Peers *peers, Peer *peer, Text new_owner, SourceId source, Moment moment)
{
    peer->owner = NULL;
    if (new_owner.length > 0 && !peer->is_unique) {
        Peer *owner = peers_entry(peers, new_owner);
        const bool was_named = owner->is_named;
        peers_note_owner(peers, peer, owner, source);
        if (owner->is_named && !was_named)
            add_event(peers, owner->module, MODULE_CONNECTED, moment);
    } else if (new_owner.length == 0 && peer->is_unique) {
        peer->has_left = true;
        if (peer->module == SYMBOL_NONE)
            return;
        add_event(peers, peer->module, MODULE_LEFT, moment);
        peer->farewell = peers->run->module_events->len;
    }
}

void peers_note_crash(Peers *peers, const Peer *peer)
{
    if (peer->farewell == 0)
        return;
    g_array_index(peers->run->module_events, ModuleEvent, peer->farewell - 1).change =
        MODULE_CRASHED;
    peers->run->revision++;
}
