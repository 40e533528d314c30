/* The connections to a bus, and the names under which they are shown. */
#pragma once

#include "model/run.h"

typedef struct Peer Peer;

/* A connection, or a well-known name whose owner has not shown itself. */
struct Peer {
    Symbol address; /* among the Peers' own symbols */
    Symbol module;  /* SYMBOL_NONE until it is needed */
    bool is_bus, is_unique, is_named, has_left;
    Peer *owner; /* of a well-known name */
    DeliveryId first_delivery;
    guint farewell; /* one more than the index of its last ModuleEvent, once it has left */

    GQueue calls; /* that it has yet to answer, oldest first; traffic.c fills it */
    Moment last_reply;
};

typedef struct {
    Run *run;
    Symbols *addresses; /* each with its Peer */
} Peers;

Peers peers_new(Run *run);
void peers_clear(Peers *peers);

/* For a well-known name, its owner if that is known. NULL for no address. */
Peer *peers_find(Peers *peers, Text address);

/* Its name in the run, for the delivery that is added next. SYMBOL_NONE for NULL. */
Symbol peers_module(Peers *peers, Peer *peer);

/* A connection is shown under the first well-known name that it is seen to own. */
void peers_note_owner(Peers *peers, Peer *name, Peer *owner, SourceId source);

/* From NameOwnerChanged. */
void peers_change_owner(Peers *peers, Peer *peer, Text new_owner, SourceId source, Moment moment);

/* It left while it owed a reply. */
void peers_note_crash(Peers *peers, const Peer *peer);

/* The name itself, whoever owns it. */
Peer *peers_entry(Peers *peers, Text address);
