/* The call graph of a process, and the charging of libraries to the functions that call them. */
#pragma once

#include "energy/profile.h"

typedef struct CallGraph CallGraph;
typedef struct CallNode CallNode;

typedef struct {
    const char *file; /* interned; NULL if unknown */
    uint64_t line;
} SourceLine;

CallGraph *call_graph_new(void);
void call_graph_free(CallGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CallGraph, call_graph_free)

/* Levels of recursion (f'2) and the compiler's copies (f.part.0) are all the function f. `object`
 * is the executable or library, or NULL. */
CallNode *call_graph_node(CallGraph *graph, const char *symbol, const char *object);

void call_node_spend(CallNode *node, SourceLine where, const Costs *costs);
void call_node_call(CallNode *caller, CallNode *callee, SourceLine where, double calls,
                    const Costs *inclusive);

Profile *call_graph_profile(CallGraph *graph, const char *method);
