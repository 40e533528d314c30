#include "report/blame_text.h"

void append_components(GString *out, const Blame *blame, ComponentSet set)
{
    FOR_EACH_COMPONENT (c, set) {
        const bool is_last = component_next(set, c + 1) == COMPONENT_LIMIT;
        g_string_append(out, c == component_next(set, 0) ? "" : is_last ? " and " : ", ");
        text_append_valid(out, text_of(blame->ensemble->components[c].name));
    }
}

const char *culprit_verdict(const Culprit *culprit)
{
    static const char *const verdicts[][TRUTH_YES + 1] = {
        [TRUTH_NO] = {"neither necessary nor sufficient", "not necessary; sufficiency undecided",
                      "sufficient, not necessary"},
        [TRUTH_UNKNOWN] = {"not sufficient; necessity undecided", "undecided",
                           "sufficient; necessity undecided"},
        [TRUTH_YES] = {"necessary, not sufficient", "necessary; sufficiency undecided",
                       "necessary and sufficient"},
    };
    return culprit->is_weak == TRUTH_NO ? "no cause"
                                        : verdicts[culprit->judgements[QUESTION_NECESSARY].holds]
                                                  [culprit->judgements[QUESTION_SUFFICIENT].holds];
}

static bool is_several(ComponentSet set)
{
    return (set & (set - 1)) != 0;
}

static void append_supposition(GString *out, const Blame *blame, const Culprit *culprit,
                               Question question, bool still_fails)
{
    const ComponentSet repaired = culprit->judgements[question].repaired;
    if (repaired == 0 && question == QUESTION_SUFFICIENT) {
        g_string_append(out, "There is no other fault to repair, so ");
        return;
    }
    const ComponentSet named = repaired != 0 ? repaired : culprit->components;
    g_string_append(out, still_fails ? "Even had " : "Had ");
    append_components(out, blame, named);
    g_string_append(out, is_several(named) ? " kept their contracts, " : " kept its contract, ");
}

static void append_consequence(GString *out, const Inquiry *inquiry, const Judgement *judgement,
                               bool still_fails)
{
    const char *mood = judgement->holds == TRUTH_YES ? "would" : "could";
    if (inquiry->promise)
        g_string_append_printf(out, "%s %s %s", inquiry->promise->answer->caption, mood,
                               still_fails ? "still have been late" : "have come in time");
    else
        g_string_append_printf(out, "%s%s %s %s",
                               inquiry->is_horizontal ? "the guarantee of " : "the system contract",
                               inquiry->is_horizontal ? inquiry->standing.name : "", mood,
                               still_fails ? "still have been violated" : "have held");
}

static void explain_without_witness(GString *out, const Blame *blame, const Inquiry *inquiry,
                                    ComponentSet set, Basis basis)
{
    if (basis == BASIS_OTHER_KIND && inquiry->promise)
        g_string_append(out,
                        "A broken guarantee may have broken the assumption that excuses a slow "
                        "hop, but automata do not tell how long that hop would have taken.");
    else if (basis == BASIS_OTHER_KIND)
        g_string_append(out, "It broke only a timing contract, and automata do not tell what an "
                             "answer in time would have changed.");
    else if (basis == BASIS_OPEN_CHAINS)
        g_string_append(out, "The log does not tell of every chain whether it is late.");
    else if (basis == BASIS_NO_TRACE)
        g_string_append(out, "No complete trace fits the logs or their unaffected prefixes, and an "
                             "empty set of traces proves nothing.");
    else if (basis == BASIS_LIMIT && inquiry->promise)
        g_string_append(out, "A late chain has too many hops to judge.");
    else if (basis == BASIS_LIMIT)
        g_string_append_printf(out, "The search stopped after %s states.",
                               count_as_caption(blame->state_limit).text);
    else if (inquiry->standing.conduct < CONDUCT_POSSIBLY_VIOLATED)
        g_string_append(out, "There is no violation that its fault could have caused.");
    else if (inquiry->late_in_chains & set)
        g_string_append(
            out, "Its fault came only after the system's deadline had passed. It still needs "
                 "repair, as it may make the chain late once the earlier faults are gone.");
    else if (inquiry->promise)
        g_string_append(out, "No fault of its lies on a late chain before the system's deadline.");
    else
        g_string_append(out, "In no interleaving does its automaton reject before the violation.");
}

void judgement_explain(GString *out, const Blame *blame, const Inquiry *inquiry,
                       const Culprit *culprit, Question question)
{
    const Judgement *judgement = &culprit->judgements[question];
    if (!judgement->witness.steps) {
        explain_without_witness(out, blame, inquiry, culprit->components, judgement->basis);
        return;
    }
    const bool still_fails = (judgement->holds == TRUTH_YES) == (question == QUESTION_SUFFICIENT);
    append_supposition(out, blame, culprit, question, still_fails);
    append_consequence(out, inquiry, judgement, still_fails);
    witness_describe(g_string_append(out, ": "), &judgement->witness);
    g_string_append_c(out, '.');
    if (inquiry->late_chains > 1)
        g_string_append_printf(out, " %s %s in %s of the %s late chains.",
                               is_several(culprit->components) ? "They are" : "It is",
                               question == QUESTION_NECESSARY ? "necessary" : "sufficient",
                               count_as_caption(judgement->chains).text,
                               count_as_caption(inquiry->late_chains).text);
    if (inquiry->late_chains > 1) {
        g_autofree char *place = describe_delivery(blame->ensemble->run, judgement->chain);
        g_string_append_printf(out, " This one begins with %s.", place);
    }
    if (judgement->basis == BASIS_PREFIXES && inquiry->promise)
        g_string_append(out,
                        " Stages that the chain never reached are taken to keep their bounds.");
    else if (judgement->basis == BASIS_PREFIXES)
        g_string_append(out, " This is decided on the unaffected prefixes of the logs, which go on "
                             "under their contracts.");
    if (judgement->basis == BASIS_UNFINISHED)
        g_string_append(out, " This is decided on the unaffected prefixes of the logs and all that "
                             "may follow, since no trace comes to rest.");
    if (judgement->stopped != 0) {
        append_components(g_string_append(out, " Nothing more can happen in "), blame,
                          judgement->stopped);
        g_string_append(out, ", whose own fault lies within them.");
    }
}

static void append_details(GString *out, const Standing *standing)
{
    if (standing->text->len > 0)
        g_string_append_printf(out, " %s", standing->text->str);
    if (standing->inferred)
        g_string_append(out, " Who sent what was inferred.");
}

void inquiry_describe(GString *out, const Inquiry *inquiry)
{
    const Standing *standing = &inquiry->standing;
    g_autofree char *title = inquiry->is_horizontal
                                 ? g_strconcat("The guarantee of ", standing->name, NULL)
                                 : standing_title(standing, true);
    g_string_append_printf(out, "%s is %s.", title, conduct_name(standing->conduct));
    append_details(out, standing);
    if (inquiry->groups_undecided)
        g_string_append(out, " Whether further groups are causes is undecided.");
}

/* Moves the line to the output. */
static void put_line(GString *out, const char *indent, GString *line)
{
    text_append_printable(g_string_append(out, indent), text_of_string(line));
    g_string_append_c(out, '\n');
    g_string_truncate(line, 0);
}

static void describe_culprit(GString *out, const Blame *blame, const Inquiry *inquiry,
                             const Culprit *culprit)
{
    g_autoptr(GString) line = g_string_new(NULL);
    append_components(line, blame, culprit->components);
    g_string_append_printf(line, "%s: %s.", is_several(culprit->components) ? " together" : "",
                           culprit_verdict(culprit));
    put_line(out, "\n  ", line);
    /* Without a weak cause, both questions have the same reason. */
    const Question end = culprit->is_weak == TRUTH_YES ? QUESTION_COUNT : QUESTION_SUFFICIENT;
    for (Question question = 0; question < end; question++) {
        judgement_explain(line, blame, inquiry, culprit, question);
        put_line(out, "    ", line);
    }
}

static void describe_inquiry(GString *out, const Blame *blame, const Inquiry *inquiry)
{
    g_autoptr(GString) line = g_string_new(NULL);
    inquiry_describe(line, inquiry);
    put_line(out, out->len > 0 ? "\n" : "", line);
    if (!inquiry->is_horizontal)
        put_line(out, "", g_string_assign(line, inquiry->design_text->str));
    if (inquiry->culprits->len == 0 && inquiry->standing.conduct >= CONDUCT_POSSIBLY_VIOLATED)
        put_line(out, "", g_string_assign(line, "No component is known to be faulty."));
    for (guint i = 0; i < inquiry->culprits->len; i++)
        describe_culprit(out, blame, inquiry, &g_array_index(inquiry->culprits, Culprit, i));
}

void blame_describe(GString *out, const Blame *blame)
{
    g_autoptr(GString) line = g_string_new(NULL);
    bool is_undecided = false;
    if (blame->ensemble->is_suffix && blame->ensemble->event_count > 0)
        g_string_append(out, "The logs lack their beginnings, so each automaton starts in all its "
                             "reachable states.\n\n");
    for (guint i = 0; i < blame->standings->len; i++) {
        const Standing *standing = &g_array_index(blame->standings, Standing, i);
        g_autofree char *title = standing_title(standing, false);
        g_string_printf(line, "%s is %s.", title, conduct_name(standing->conduct));
        append_details(line, standing);
        is_undecided = is_undecided || standing->conduct == CONDUCT_UNDECIDED;
        put_line(out, "", line);
    }
    for (guint i = 0; i < blame->inquiries->len; i++) {
        const Inquiry *inquiry = blame->inquiries->pdata[i];
        describe_inquiry(out, blame, inquiry);
        is_undecided = is_undecided || inquiry->standing.conduct == CONDUCT_UNDECIDED;
    }
    if (blame->inquiries->len == 0)
        g_string_append(
            out, "\nThere is no system contract, so there is no failure to find the causes of.\n");
    else if (!blame_finds_problem(blame))
        g_string_append_printf(out, "\nThere is nothing to blame%s.\n",
                               is_undecided ? " in what is decided" : "");
}
