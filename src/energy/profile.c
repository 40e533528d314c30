#include "energy/profile.h"

GHashTable *shares_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

void shares_add(GHashTable *shares, const char *name, const char *place, double amount)
{
    Share *share = g_hash_table_lookup(shares, name);
    if (!share) {
        share = g_memdup2(&(Share){name, place, 0}, sizeof(Share));
        g_hash_table_insert(shares, (void *)name, share);
    }
    share->amount += amount;
}

double shares_amount(GHashTable *shares, const char *name)
{
    const Share *share = g_hash_table_lookup(shares, name);
    return share ? share->amount : 0;
}

static int larger_first(const void *first, const void *second)
{
    const Share *a = first;
    const Share *b = second;
    return a->amount != b->amount ? (a->amount < b->amount ? 1 : -1) : strcmp(a->name, b->name);
}

GArray *shares_ranked(GHashTable *shares)
{
    GArray *ranked = g_array_new(FALSE, FALSE, sizeof(Share));
    GHashTableIter each;
    g_hash_table_iter_init(&each, shares);
    for (void *share = NULL; g_hash_table_iter_next(&each, NULL, &share);)
        g_array_append_vals(ranked, share, 1);
    g_array_sort(ranked, larger_first);
    return ranked;
}

static void invocation_clear(void *invocation)
{
    g_strfreev(((Invocation *)invocation)->fields);
}

static void function_free(void *data)
{
    Function *function = data;
    for (Breakdown kind = 0; kind < BREAKDOWN_COUNT; kind++)
        g_hash_table_unref(function->shares[kind]);
    g_array_unref(function->invocations);
    g_free(function);
}

Profile *profile_new(const char *method)
{
    const Profile profile = {.method = g_intern_string(method),
                             .outcome = g_intern_string(""),
                             .functions = g_ptr_array_new_with_free_func(function_free),
                             .by_name = g_hash_table_new(NULL, NULL),
                             .scale = 1};
    return g_memdup2(&profile, sizeof profile);
}

void profile_free(Profile *profile)
{
    g_ptr_array_unref(profile->functions);
    g_hash_table_unref(profile->by_name);
    g_free(profile);
}

Function *profile_function(Profile *profile, const char *name)
{
    Function *function = g_hash_table_lookup(profile->by_name, name);
    if (function)
        return function;
    function = g_memdup2(&(Function){.name = name, .place = ""}, sizeof(Function));
    for (Breakdown kind = 0; kind < BREAKDOWN_COUNT; kind++)
        function->shares[kind] = shares_new();
    function->invocations = g_array_new(FALSE, FALSE, sizeof(Invocation));
    g_array_set_clear_func(function->invocations, invocation_clear);
    g_hash_table_insert(profile->by_name, (void *)name, function);
    g_ptr_array_add(profile->functions, function);
    return function;
}

const Function *profile_find(const Profile *profile, const char *name)
{
    return g_hash_table_lookup(profile->by_name, name);
}

void profile_add(Profile *sum, const Profile *more, double factor)
{
    sum->tick = MAX(sum->tick, more->tick);
    for (guint i = 0; i < more->functions->len; i++) {
        const Function *from = more->functions->pdata[i];
        Function *to = profile_function(sum, from->name);
        to->place = *to->place ? to->place : from->place;
        to->calls += from->calls * factor;
        to->busy_variance += from->busy_variance * factor;
        costs_add(&to->costs, &from->costs, factor);
        for (Breakdown kind = 0; kind < BREAKDOWN_COUNT; kind++) {
            GHashTableIter each;
            g_hash_table_iter_init(&each, from->shares[kind]);
            for (void *value = NULL; g_hash_table_iter_next(&each, NULL, &value);) {
                const Share *share = value;
                shares_add(to->shares[kind], share->name, share->place, share->amount * factor);
            }
        }
    }
}

Costs profile_costs(const Profile *profile)
{
    Costs sum = {0};
    for (guint i = 0; i < profile->functions->len; i++)
        costs_add(&sum, &((const Function *)profile->functions->pdata[i])->costs, 1);
    return sum;
}

double profile_estimate(const Profile *profile, const char *name, const CostModel *model)
{
    const Function *function = profile_find(profile, name);
    return function ? cost_model_estimate(model, &function->costs) : 0;
}

const char *intern_printf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_intern_string(text);
}
