/* One problem in a run, with one cause, whoever found it. */
#pragma once

#include "model/run.h"

typedef enum {
    VERDICT_FAULT,
    VERDICT_PROVISIONAL, /* a fault unless a line that is overdue by the wall clock still comes */
    VERDICT_UNDECIDED,   /* the log ends first; it fails nothing */
    VERDICT_WITHDRAWN,   /* only in the output of a growing log: it was printed, and is gone */
} Verdict;

typedef struct {
    const char *kind; /* static: "backlog", "rule" */
    Verdict verdict;
    Symbol module, name;   /* either may be SYMBOL_NONE */
    char *subject;         /* tells apart findings that share the fields above; may be NULL */
    char *text;            /* a sentence or two, with the numbers */
    char *usual, *actual;  /* to be shown side by side, or both NULL */
    GArray *deliveries;    /* of DeliveryId: every occurrence */
    GArray *lines;         /* of LineNumber: every occurrence, in order */
    uint32_t token;        /* the TokenId of the cause, for a plan's problem */
    Interval evidence;     /* the positions to frame on the chart */
    double severity;       /* the greatest is listed first; built-in ones lie from 0 to 100 */
    bool inferred;         /* it rests on values that were not logged */
    bool is_early;         /* more of a growing log may yet show it to be routine */
    bool keyed_by_subject; /* its module and name vary from run to run */
} Finding;

const char *verdict_name(Verdict verdict);

/* An empty list that owns its findings. */
GPtrArray *findings_new(void);

/* Adds a fault without text or occurrences, for the caller to fill in. */
Finding *findings_add(GPtrArray *findings, const char *kind, Symbol module, Symbol name);

/* Adds an occurrence: the delivery and its first line. */
void finding_add_delivery(Finding *finding, const Run *run, DeliveryId id);

/* Puts the occurrences in order, without repeats. Frames the first if no evidence was given. */
void finding_tidy(Finding *finding, const Run *run);

/* "kind/module/name/subject", each part escaped as in a URI. It is the same in every run that has
 * the problem. The caller frees it. */
char *finding_key(const Finding *finding, const Run *run);

/* Worst first: by verdict, then by severity, then by first line. */
void findings_rank(GPtrArray *findings);
