/* Small random systems of automata, and blame by listing their traces, straight from the
 * definitions. It shares nothing with the analysis. */
#pragma once

#include "query/query.h"

enum { TOY_COMPONENTS = 3, TOY_EVENTS = 5, TOY_STATES = 3, TOY_REJECTS = -1 };
enum { TOY_SETS = 1 << TOY_COMPONENTS };

/* With an empty alphabet, it is left out. */
typedef struct {
    unsigned alphabet;
    int next[TOY_STATES][TOY_EVENTS];
} ToyAutomaton;

typedef struct {
    ToyAutomaton assumption, guarantee;
} ToyContract;

typedef struct {
    ToyContract components[TOY_COMPONENTS], system, glue;
    char logs[TOY_COMPONENTS][16]; /* an event is a letter from "a" on */
    unsigned logged;
    bool is_suffix, uses_prefixes;
} ToySystem;

ToySystem toy_system_random(GRand *random);
GString *toy_rules(const ToySystem *system);
GString *toy_log(const ToySystem *system);

typedef struct {
    unsigned faulty, weak;
    bool design_holds, can_violate, can_keep;
    Truth necessary[TOY_SETS], sufficient[TOY_SETS];
    bool needed_prefixes;
} ToyVerdicts;

/* `subject` is the component whose guarantee is in question, or -1 for the system contract. */
ToyVerdicts naive_blame(const ToySystem *system, int subject);
