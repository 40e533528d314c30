#include "report/blame_records.h"

#include "report/blame_text.h"

static const char *const question_names[QUESTION_COUNT] = {"necessary", "sufficient"};

static Value value_truth(Truth truth)
{
    return truth == TRUTH_UNKNOWN ? value_unknown() : value_flag(truth == TRUTH_YES);
}

/* Takes over the string. */
static Value value_built(const Words *words, GString *text)
{
    return value_string(words_keep(words, g_string_free(text, FALSE)));
}

static Value components_value(const Words *words, const Blame *blame, ComponentSet set)
{
    const Value list = value_list(words, (size_t)__builtin_popcountll(set));
    Value *item = list.list.items;
    FOR_EACH_COMPONENT (c, set)
        *item++ = value_string(blame->ensemble->components[c].name);
    return list;
}

static void add_delivery(Record *record, const Run *run, DeliveryId id)
{
    record_add(record, "id", value_ordinal(id));
    record_add_place(record, run,
                     id == DELIVERY_NONE ? LINE_NONE
                                         : delivery_line(&run->deliveries, id, STAGE_SENT));
}

static Value witness_value(const Words *words, const Blame *blame, const Witness *witness)
{
    const Value list = value_list(words, witness->steps ? witness->steps->len : 0);
    for (size_t i = 0; witness->steps && i < list.list.count; i++) {
        const WitnessStep *step = &g_array_index(witness->steps, WitnessStep, i);
        GString *modules = g_string_new(step->module);
        append_components(modules, blame, step->owners);
        Record record = {0};
        record_add(&record, "step", value_count(witness->earlier + i + 1));
        record_add(&record, "event", value_string(step->event));
        record_add(&record, "by", value_built(words, modules));
        record_add(&record, "after",
                   value_duration(step->after == NANOS_FOREVER ? NANOS_UNKNOWN : step->after));
        record_add(&record, "later", value_flag(step->is_later));
        record_add(&record, "never", value_flag(step->after == NANOS_FOREVER));
        record_add(&record, "faults", components_value(words, blame, step->faults));
        record_add(&record, "violates", value_flag(step->violates));
        add_delivery(&record, blame->ensemble->run, step->delivery);
        list.list.items[i] = value_record(words, &record);
    }
    return list;
}

static Value reason_value(const Words *words, const Blame *blame, const Inquiry *inquiry,
                          const Culprit *culprit, Question question)
{
    GString *reason = g_string_new(NULL);
    judgement_explain(reason, blame, inquiry, culprit, question);
    return value_built(words, reason);
}

static Value judgement_value(const Words *words, const Blame *blame, const Inquiry *inquiry,
                             const Culprit *culprit, Question question)
{
    static const char *const bases[] = {[BASIS_LOGS] = "logs",
                                        [BASIS_PREFIXES] = "prefixes",
                                        [BASIS_UNFINISHED] = "unfinished",
                                        [BASIS_NO_WEAK_CAUSE] = "no weak cause",
                                        [BASIS_NO_TRACE] = "no trace",
                                        [BASIS_LIMIT] = "limit",
                                        [BASIS_OTHER_KIND] = "other kind",
                                        [BASIS_OPEN_CHAINS] = "open chains"};
    const Judgement *judgement = &culprit->judgements[question];
    Record record = {0};
    record_add(&record, "reason", reason_value(words, blame, inquiry, culprit, question));
    record_add(&record, "basis", value_string(bases[judgement->basis]));
    record_add(&record, "repaired", components_value(words, blame, judgement->repaired));
    record_add(&record, "chains",
               inquiry->promise ? value_count(judgement->chains) : value_unknown());
    record_add(&record, "witness", witness_value(words, blame, &judgement->witness));
    record_add(&record, "actual", witness_value(words, blame, &judgement->actual));
    return value_record(words, &record);
}

Value culprits_value(const Words *words, const Blame *blame, const Inquiry *inquiry)
{
    static const char *const details[QUESTION_COUNT] = {"necessity", "sufficiency"};
    const Value list = value_list(words, inquiry ? inquiry->culprits->len : 0);
    for (size_t i = 0; inquiry && i < list.list.count; i++) {
        const Culprit *culprit = &g_array_index(inquiry->culprits, Culprit, i);
        Record record = {0};
        record_add(&record, "components", components_value(words, blame, culprit->components));
        for (Question question = 0; question < QUESTION_COUNT; question++)
            record_add(&record, question_names[question],
                       value_truth(culprit->judgements[question].holds));
        record_add(&record, "weak", value_truth(culprit->is_weak));
        record_add(&record, "verdict", value_string(culprit_verdict(culprit)));
        for (Question question = 0; question < QUESTION_COUNT; question++)
            record_add(&record, details[question],
                       judgement_value(words, blame, inquiry, culprit, question));
        list.list.items[i] = value_record(words, &record);
    }
    return list;
}

Record culprit_row(const Words *words, const Blame *blame, const Inquiry *inquiry,
                   const Culprit *culprit)
{
    static const char *const reasons[QUESTION_COUNT] = {"necessity", "sufficiency"};
    GString *names = g_string_new(NULL);
    append_components(names, blame, culprit ? culprit->components : 0);
    Record record = {0};
    record_add(&record, "contract", value_string(culprit ? inquiry->standing.name : ""));
    record_add(&record, "components", value_built(words, names));
    for (Question question = 0; question < QUESTION_COUNT; question++)
        record_add(&record, question_names[question],
                   value_truth(culprit ? culprit->judgements[question].holds : TRUTH_UNKNOWN));
    for (Question question = 0; question < QUESTION_COUNT; question++)
        record_add(&record, reasons[question],
                   culprit ? reason_value(words, blame, inquiry, culprit, question)
                           : value_unknown());
    return record;
}

static Record standing_record(const Words *words, const Run *run, const Standing *standing,
                              Value text, uint32_t limit)
{
    const Value ids = value_list(words, MIN(standing->deliveries->len, limit));
    const Value lines = value_list(words, ids.list.count);
    for (size_t i = 0; i < ids.list.count; i++) {
        const DeliveryId id = g_array_index(standing->deliveries, DeliveryId, i);
        ids.list.items[i] = value_count(id);
        lines.list.items[i] = value_count(
            log_text_place(run->text, delivery_line(&run->deliveries, id, STAGE_SENT)).line);
    }
    Record record = {0};
    record_add(&record, "name", value_string(standing->name));
    record_add(&record, "status", value_string(conduct_name(standing->conduct)));
    record_add(&record, "text", text);
    record_add(&record, "inferred", value_flag(standing->inferred));
    record_add(&record, "violations", value_count(standing->deliveries->len));
    record_add(&record, "ids", ids);
    record_add(&record, "lines", lines);
    return record;
}

static Value inquiry_value(const Words *words, const Blame *blame, const Inquiry *inquiry,
                           uint32_t limit)
{
    GString *text = g_string_new(NULL);
    inquiry_describe(text, inquiry);
    Record record = standing_record(words, blame->ensemble->run, &inquiry->standing,
                                    value_built(words, text), limit);
    record_add(&record, "horizontal", value_flag(inquiry->is_horizontal));
    record_add(&record, "design_holds", value_truth(inquiry->design_holds));
    record_add(&record, "design", value_text(text_of_string(inquiry->design_text)));
    record_add(&record, "groups_undecided", value_flag(inquiry->groups_undecided));
    record_add(&record, "causes", culprits_value(words, blame, inquiry));
    return value_record(words, &record);
}

Record blame_record(const Words *words, const Blame *blame, uint32_t limit)
{
    const Value components = value_list(words, blame->standings->len);
    for (guint i = 0; i < blame->standings->len; i++) {
        const Standing *standing = &g_array_index(blame->standings, Standing, i);
        const Record record = standing_record(words, blame->ensemble->run, standing,
                                              value_text(text_of_string(standing->text)), limit);
        components.list.items[i] = value_record(words, &record);
    }
    const Value contracts = value_list(words, blame->inquiries->len);
    for (guint i = 0; i < blame->inquiries->len; i++)
        contracts.list.items[i] = inquiry_value(words, blame, blame->inquiries->pdata[i], limit);
    const Inquiry *foremost = blame_main_inquiry(blame);
    Record record = {0};
    record_add(&record, "contract", value_string(foremost ? foremost->standing.name : ""));
    record_add(&record, "suffix", value_flag(blame->ensemble->is_suffix));
    record_add(&record, "components", components);
    record_add(&record, "contracts", contracts);
    return record;
}
