/* One run of a test: what each of its functions spent. In a log, handlers and slices are the
 * functions. Names and places are interned with g_intern_string, so they compare as pointers. */
#pragma once

#include "energy/cost_model.h"

/* Holds what no function of the program accounts for. */
#define PROFILE_OUTSIDE "(start-up and exit)"
#define PROFILE_NO_SYMBOLS "(code without symbols)"
#define PROFILE_METHOD_LOG "log"

/* Chains of calls are followed no further, so that none overflows the stack. */
enum { CALL_DEPTH_LIMIT = 1000 };

typedef struct {
    const char *name;
    const char *place; /* "file:line", or empty */
    double amount;
} Share;

/* A table of Share by name. */
GHashTable *shares_new(void);
void shares_add(GHashTable *shares, const char *name, const char *place, double amount);
double shares_amount(GHashTable *shares, const char *name);

/* Of Share, the largest first. The caller frees the array. */
GArray *shares_ranked(GHashTable *shares);

typedef enum {
    BREAKDOWN_CALLERS,   /* calls from each */
    BREAKDOWN_LINES,     /* instructions on each */
    BREAKDOWN_LIBRARIES, /* instructions in each library function that it calls */
    BREAKDOWN_COUNT,
} Breakdown;

typedef struct {
    double seconds;
    GStrv fields; /* a name, its value, and so on */
} Invocation;

typedef struct {
    const char *name, *place;
    double calls;
    double busy_variance; /* of the sum, judged from how its calls differ */
    Costs costs;          /* with the libraries that it calls, without the program's functions */
    GHashTable *shares[BREAKDOWN_COUNT];
    GArray *invocations; /* of Invocation; a sample of those in a log */
} Function;

typedef struct {
    const char *method;  /* runs that were measured differently cannot be compared */
    const char *outcome; /* a digest of the output, or a log's faults; empty if unknown */
    GPtrArray *functions;
    GHashTable *by_name;
    double seconds, tick; /* a log's length and its clock's resolution; 0 if unknown */
    double unread_lines;
    double scale;    /* by which its counts were multiplied, to match an earlier log's length */
    guint recording; /* its place among those of a Measurement */
} Profile;

Profile *profile_new(const char *method);
void profile_free(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)

/* Adds the function if it is new. */
Function *profile_function(Profile *profile, const char *name);
const Function *profile_find(const Profile *profile, const char *name);

/* Adds costs, calls and shares, but no invocations. */
void profile_add(Profile *sum, const Profile *more, double factor);
Costs profile_costs(const Profile *profile);

/* A function's joules; 0 if it did not run. */
double profile_estimate(const Profile *profile, const char *name, const CostModel *model);

static inline bool profile_is_log(const Profile *profile)
{
    return g_str_equal(profile->method, PROFILE_METHOD_LOG);
}

const char *intern_printf(const char *format, ...) G_GNUC_PRINTF(1, 2);
