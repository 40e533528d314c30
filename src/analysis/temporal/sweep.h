/* Raises the labels of a network's points until they satisfy its limits. This is Dijkstra's
 * algorithm in the order that the potentials give, so each label rises at most once. One thread. */
#pragma once

#include "analysis/temporal/network.h"

/* A point's earliest time, or minus its latest. */
typedef struct {
    Nanos value; /* NANOS_UNKNOWN for no bound */
    LimitId reason;
    bool fixed;
    bool queued;
} Label;

typedef struct {
    const Network *network;
    Side side;
    Label *labels;
    LimitId horizon;
    GArray *agenda;
    GArray *due;   /* of PointId: those that tie with the one last taken from the agenda */
    Nanos urgency; /* of that one */
} Sweep;

/* Borrows the settled network, and a label for each point. Limits after `horizon` do not count. */
Sweep sweep_new(const Network *network, Side side, Label *labels, LimitId horizon);
void sweep_clear(Sweep *sweep);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sweep, sweep_clear)

/* These three note what has changed: a label that rose, a new limit, and labels that were reset. */
void sweep_enqueue(Sweep *sweep, PointId point);
void sweep_follow(Sweep *sweep, LimitId id);
void sweep_relabel(Sweep *sweep, const GArray *points);

/* Takes the changes through the network, and appends each point that it passes to `scanned`. */
void sweep_propagate(Sweep *sweep, GArray *scanned);

/* The least times from `times` on that satisfy every limit whose p is not the origin. */
void network_raise_times(Network *network, Nanos *times);
