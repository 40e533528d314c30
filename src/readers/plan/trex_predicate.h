/* What a T-REX goal asks for, or an observation states: a name, and the domains of attributes. */
#pragma once

#include "base/text.h"

typedef struct Predicate Predicate;

Predicate *predicate_new(const char *name);
void predicate_free(Predicate *predicate);

/* The next two describe the attribute that was added last. */
void predicate_add_attribute(Predicate *predicate, const char *name);
/* Either bound may be NULL. */
void predicate_bound_attribute(Predicate *predicate, const char *low, const char *high);
void predicate_add_member(Predicate *predicate, const char *member);

/* Whether the names are equal, and each attribute that both have can take a common value. */
bool predicate_agrees(const Predicate *one, const Predicate *other);

/* "Go(speed=[0.3, 1], gear=low)". The caller frees it. */
char *predicate_describe(const Predicate *predicate);
