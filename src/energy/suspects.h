/* The functions that are responsible for the tests that changed. */
#pragma once

#include "energy/comparison.h"
#include "energy/regression.h"

typedef struct {
    const char *name, *source;
    double share; /* of the change, in the average changed test */
    double score;
    GPtrArray *callers;      /* interned: those that call it more, or else those that call it */
    GPtrArray *caller_sites; /* their places, in the same order */
    GPtrArray *lines;        /* interned: the costliest places in it */
    GPtrArray *evidence;     /* sentences */
    GPtrArray *invariants;   /* sentences */
    char *inputs;            /* for which it changed, or NULL */
    bool is_minor;           /* slower for some inputs, in a test whose total is the same */
} Suspect;

/* What the diagnoses work from. */
typedef struct {
    const GArray *comparisons;
    GPtrArray *changed; /* of TestComparison: the tests to explain */
    double sign;        /* 1 if they cost more, and -1 if less */
    const Regression *old_model, *new_model;
} Investigation;

/* Of Suspect, the likeliest first. */
GPtrArray *suspects_find(const Investigation *investigation);

/* Without evidence yet. */
Suspect *suspect_blank(const char *name);
void suspect_free(void *data);

/* Appends the handlers that became slow for some values, though `test` costs the same. */
void suspects_add_minor(const TestComparison *test, GPtrArray *suspects);

/* Adds the broken invariants and the inputs. In suspect_inputs.c. */
void suspects_examine_inputs(const Investigation *investigation, const GPtrArray *suspects);
