#include "analysis/rules/docket.h"

#include "analysis/rules/contract.h"

static void picker_free(void *data)
{
    matches_unref(((Picker *)data)->matches);
    g_free(data);
}

static void selection_free(void *data)
{
    events_clear(&((Selection *)data)->events);
    g_free(data);
}

static bool check_query(Docket *docket, Phrase query)
{
    g_autoptr(GError) error = NULL;
    QuerySpan where = {0};
    g_autoptr(Query) checked = query_new(docket->run, query.text, &where, &error);
    const size_t start = query.span.start;
    return checked ||
           rule_set_fail(docket->set, (QuerySpan){start + where.start, start + where.end}, "%s",
                         error->message);
}

static char *name_of_picker(const Selector *selector)
{
    return g_strconcat("query ", selector->query->str, NULL);
}

/* NULL if the selector has a mistake. */
static Picker *picker_for(Docket *docket, const Selector *selector)
{
    g_autofree char *name = name_of_picker(selector);
    Picker *picker = g_hash_table_lookup(docket->shared, name);
    bool sound = true;
    for (guint i = 0; i < selector->conditions->len; i++)
        sound &= check_query(docket, g_array_index(selector->conditions, Phrase, i));
    if (picker || !sound)
        return picker;
    g_autoptr(GError) error = NULL;
    Matches *matches = matches_new(docket->run, selector->query->str, NULL, &error);
    if (!matches) {
        rule_set_fail(docket->set, selector->span, "%s", error->message);
        return NULL;
    }
    picker = g_new(Picker, 1);
    *picker = (Picker){matches, .needs_set = query_reads_payloads(matches_query(matches))};
    g_ptr_array_add(docket->pickers, picker);
    g_hash_table_insert(docket->shared, g_steal_pointer(&name), picker);
    return picker;
}

/* NULL if there are no fields, or a mistake among them. */
static KeyTable *key_table_for(Docket *docket, const GArray *phrases)
{
    g_autoptr(GString) name = g_string_new("fields");
    g_autoptr(GArray) fields = g_array_new(FALSE, TRUE, sizeof(FieldName));
    g_array_set_clear_func(g_array_set_size(fields, phrases->len),
                           (GDestroyNotify)field_name_clear);
    bool sound = phrases->len > 0;
    for (guint i = 0; i < phrases->len; i++) {
        const Phrase *phrase = &g_array_index(phrases, Phrase, i);
        FieldName *field = &g_array_index(fields, FieldName, i);
        g_autoptr(GError) error = NULL;
        if (!field_name_parse(field, phrase->text, &error) ||
            !field_name_check(field, docket->run, &error))
            sound = rule_set_fail(docket->set, phrase->span, "%s", error->message);
        g_string_append_printf(name, " %s", phrase->text);
    }
    KeyTable *table = g_hash_table_lookup(docket->shared, name->str);
    if (table || !sound)
        return table;
    table = key_table_new(g_steal_pointer(&fields));
    g_ptr_array_add(docket->key_tables, table);
    g_hash_table_insert(docket->shared, g_strdup(name->str), table);
    return table;
}

static Selection *selection_for(Docket *docket, const Selector *selector, KeyTable *keys,
                                bool by_delivery)
{
    Picker *picker = selector ? picker_for(docket, selector) : NULL;
    if (!picker)
        return NULL;
    picker->selects = true;
    g_autofree char *name =
        g_strdup_printf("%p %p %d %d", (void *)picker, (void *)keys, selector->stage, by_delivery);
    Selection *selection = g_hash_table_lookup(docket->shared, name);
    if (!selection) {
        selection = g_new(Selection, 1);
        *selection = (Selection){picker, keys, .events = events_new(selector->stage, by_delivery)};
        g_ptr_array_add(docket->selections, selection);
        g_hash_table_insert(docket->shared, g_steal_pointer(&name), selection);
    }
    selection->last_rule = docket->rules->len;
    return selection;
}

static void bind_rule(Docket *docket, const Rule *rule)
{
    const guint earlier_mistakes = docket->set->mistakes->len;
    KeyTable *first_keys = key_table_for(docket, rule->first_fields);
    KeyTable *other_keys = first_keys ? key_table_for(docket, rule->other_fields) : NULL;
    BoundRule bound = {.rule = rule};
    bound.selections[SELECTION_OPENER] = selection_for(docket, rule->opener, NULL, false);
    bound.selections[SELECTION_CLOSER] = selection_for(docket, rule->closer, NULL, false);
    for (guint i = 0; i < rule->selectors->len; i++) {
        const Selector *selector = rule_selector(rule, i);
        if (rule->claim != CLAIM_HAS || i == 0)
            bound.selections[i] = selection_for(docket, selector, i == 0 ? first_keys : other_keys,
                                                rule->claim == CLAIM_HAS);
        else
            bound.condition = picker_for(docket, selector);
    }
    if (docket->set->mistakes->len == earlier_mistakes)
        g_array_append_val(docket->rules, bound);
}

/* Blame reads the sets of a contract's selectors. */
static void keep_set_of(Docket *docket, const Selector *selector)
{
    Picker *picker = picker_for(docket, selector);
    if (picker)
        picker->needs_set = true;
}

static void bind_promises(Docket *docket, const GPtrArray *contracts)
{
    for (guint i = 0; i < contracts->len; i++) {
        const GArray *promises = ((const Contract *)contracts->pdata[i])->promises;
        for (guint j = 0; j < promises->len; j++) {
            keep_set_of(docket, g_array_index(promises, Promise, j).request);
            keep_set_of(docket, g_array_index(promises, Promise, j).answer);
        }
    }
}

static void bind_contracts(Docket *docket, Contracts *contracts)
{
    const guint earlier_mistakes = docket->set->mistakes->len;
    for (EventId event = 0; event < contracts->events->len; event++)
        keep_set_of(docket, contracts_event(contracts, event)->selector);
    bind_promises(docket, contracts->components);
    bind_promises(docket, contracts->systems);
    contracts->has_mistakes |= docket->set->mistakes->len > earlier_mistakes;
}

Docket *docket_new(const Run *run, Text rules)
{
    Docket *docket = g_new(Docket, 1);
    *docket = (Docket){
        .run = run,
        .set = rule_set_parse(rules),
        .rules = g_array_new(FALSE, FALSE, sizeof(BoundRule)),
        .pickers = g_ptr_array_new_with_free_func(picker_free),
        .key_tables = g_ptr_array_new_with_free_func((GDestroyNotify)key_table_free),
        .selections = g_ptr_array_new_with_free_func(selection_free),
        .shared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    for (guint i = 0; i < docket->set->rules->len; i++)
        bind_rule(docket, docket->set->rules->pdata[i]);
    bind_contracts(docket, docket->set->contracts);
    return docket;
}

void docket_free(Docket *docket)
{
    g_ptr_array_unref(docket->selections);
    g_ptr_array_unref(docket->key_tables);
    g_ptr_array_unref(docket->pickers);
    g_hash_table_unref(docket->shared);
    g_array_unref(docket->rules);
    rule_set_free(docket->set);
    g_free(docket);
}

const Picker *docket_picker(const Docket *docket, const Selector *selector)
{
    g_autofree char *name = name_of_picker(selector);
    return g_hash_table_lookup(docket->shared, name);
}
