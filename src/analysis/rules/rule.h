/* Rules as they were written, each part with its place in the text. docs/rules.md has the language.
 */
#pragma once

#include "model/deliveries.h"
#include "query/syntax.h"

/* Some of the text, or a query that it stands for. `text` is NULL if the part was left out. */
typedef struct {
    const char *text;
    QuerySpan span;
} Phrase;

/* Which deliveries are meant, and which of their instants. */
typedef struct {
    GString *query;
    const char *name;   /* of the messages, as written; NULL if it begins with a query */
    GArray *conditions; /* of Phrase: the queries in parentheses, which are part of `query` */
    Stage stage;
    bool may_be_absent;
    const char *caption; /* as written, on one line */
    QuerySpan span;
} Selector;

/* In the comments, A is the rule's first selector and B its second. */
typedef enum {
    CLAIM_HAS,          /* A always has B */
    CLAIM_FOLLOWED,     /* A is followed by B, then by the others */
    CLAIM_NOT_FOLLOWED, /* A is never followed by B */
    CLAIM_PRECEDED,     /* A only after B */
    CLAIM_LEADS_TO,     /* A leads to B */
    CLAIM_CAUSED,       /* A is caused by B */
    CLAIM_CYCLE,        /* A, B and the others repeat in order */
    CLAIM_TOTAL,        /* A occurs so many times; never A */
    CLAIM_PER_CYCLE,    /* A occurs so many times per B */
    CLAIM_PER_WINDOW,   /* A occurs so many times per 1 s; A occurs every 50 ms */
} Claim;

enum { SELECTOR_LIMIT = 64 };
#define COUNT_UNLIMITED UINT32_MAX

typedef struct {
    uint32_t least, most;
} CountRange;

/* How much of the beginning and of the end of a log is not judged. */
typedef struct {
    Nanos first, last;
} Fringes;

typedef struct {
    const char *name; /* its title, or else all of its text */
    uint32_t line;
    Selector *opener, *closer; /* of its scope; either may be NULL */
    Fringes ignored;
    Claim claim;
    GPtrArray *selectors;
    GArray *first_fields, *other_fields; /* of Phrase: A's, and what they equal in the others */
    Nanos limit;                         /* NANOS_FOREVER if there is none */
    CountRange count;
    Nanos least_window, most_window; /* each end of the count holds in a window of its own */
    bool starts_anywhere;
} Rule;

typedef struct {
    QuerySpan span;
    char *message;
} Mistake;

typedef struct Contracts Contracts;

typedef struct {
    GString *text;
    GPtrArray *rules;     /* those that could be parsed */
    GArray *mistakes;     /* of Mistake, in the order of the text */
    GPtrArray *selectors; /* owns them */
    GStringChunk *words;
    Fringes ignored; /* by the rules that are parsed from now on */
    Contracts *contracts;
} RuleSet;

/* Never fails: a rule with a mistake is left out, and the others are kept. */
RuleSet *rule_set_parse(Text text);
void rule_set_free(RuleSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RuleSet, rule_set_free)

/* Always returns false. */
bool rule_set_fail(RuleSet *set, QuerySpan span, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The line that holds a byte of the text. */
typedef struct {
    uint32_t number;
    Text text; /* without its end */
    size_t start;
} RuleLine;

RuleLine rule_set_line(const RuleSet *set, size_t offset);

static inline const Selector *rule_selector(const Rule *rule, guint index)
{
    return rule->selectors->pdata[index];
}

/* A message's or a module's name as a rule must spell it. The caller frees it. */
char *rule_quote_name(Text name);
