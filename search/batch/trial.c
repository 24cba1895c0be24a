#include "search/batch/trial.h"

#include "search/base/hash.h"

enum { MOST_TOUCHES = 20 };

/* In place of a showing's place: all the cards that prune. */
enum { ALL_PRUNERS = 0 };

/* One tree under trial. */
typedef struct {
    Trial *trial;
    const Exhibit *exhibit;
    const Tree *tree;
    Verdict *verdicts; /* for each node */
    Cut *cuts;         /* likewise */
    Map hits;          /* a set of places with nodes */
} Hearing;

static Verdict *find_verdicts(const State *state)
{
    const Tree *tree = &state->tree;
    NodeList steps = {0};
    for (NodeId id = 1; id < tree->nodes.count; id++)
        VEC_PUSH(&steps, id);
    Verdict *verdicts = verdicts_find(state, &steps);

    /* Labellers stop at the first error, and how a trace then ends says nothing of its steps. */
    bool *astray = alloc_zeroed(tree->nodes.count, sizeof *astray);
    VEC_EACH(id, &steps) {
        const Node *node = tree_node(tree, *id);
        astray[*id] = astray[node->parent] || node->label == LABEL_WRONG;
        if (astray[*id] && !node->label && node->author == AUTHOR_IMPORT)
            verdicts[*id] = VERDICT_UNKNOWN;
    }
    free(astray);
    VEC_FREE(&steps);
    return verdicts;
}

static void cut_add(Cut *cut, Cut more)
{
    cut->steps += more.steps;
    cut->calls += more.calls;
    cut->tokens += more.tokens;
    cut->answers += more.answers;
}

static bool answers_rightly(const Hearing *hearing, NodeId id)
{
    const Node *node = tree_node(hearing->tree, id);
    const char *gold = hearing->exhibit->state->gold;
    if (node->end != END_ANSWER || !node->answer)
        return node->end == END_SOLVED;
    return gold ? hearing->exhibit->domain->same_answer(node->answer, gold)
                : hearing->verdicts[id] == VERDICT_RIGHT;
}

/* The ledger has only the totals of tokens, so each call's come from its replies. */
static void charge_calls(Cut *cuts, const Ledger *ledger, const History *history)
{
    VEC_EACH(call, &ledger->calls)
        cuts[call->node].calls++;
    for (size_t at = 0; at < history->events.count; at++) {
        Event event = tape_at(&history->events, at);
        if (event.type == EVENT_REPLY)
            cuts[ledger_call(ledger, event.call)->node].tokens +=
                event.paper.tokens.prompt + event.paper.tokens.completion;
    }
}

static Cut *find_cuts(const Hearing *hearing)
{
    const Exhibit *exhibit = hearing->exhibit;
    Cut *cuts = alloc_zeroed(hearing->tree->nodes.count, sizeof *cuts);
    if (exhibit->history)
        charge_calls(cuts, &exhibit->state->ledger, exhibit->history);
    for (NodeId id = (NodeId)hearing->tree->nodes.count; --id;) {
        Cut *above = &cuts[tree_node(hearing->tree, id)->parent];
        cuts[id].answers += answers_rightly(hearing, id);
        cut_add(above, cuts[id]);
        above->steps++;
    }
    return cuts;
}

/* Parents are heard first, so a hit below another of the same card is known to cut nothing more. */
static void cut_at(Hearing *hearing, uint32_t place, NodeId id, Cut *cut)
{
    for (NodeId above = id; above != NODE_ROOT; above = tree_node(hearing->tree, above)->parent)
        if (map_get(&hearing->hits, hash_mix(hash_mix(0, place), above)))
            return;
    map_put(&hearing->hits, hash_mix(hash_mix(0, place), id), 1);
    cut_add(cut, hearing->cuts[id]);
}

/* The same step made again in another search is a true hit, where the quote can tell them apart. */
static bool is_own(const Card *card, const Exhibit *exhibit, NodeId id)
{
    const char *step = tree_node(&exhibit->state->tree, id)->text;
    VEC_EACH(quote, &card->evidence) {
        if (quote->session && exhibit->session
                ? quote->node == id && string_equal(quote->session, exhibit->session)
                : words_key(quote->step) == words_key(step) &&
                      problem_key(quote->problem) == problem_key(state_problem(exhibit->state)))
            return true;
    }
    return false;
}

/* Returns NULL on failure. The pointer lasts until the next call. */
static Showing *showing_of(Trial *trial, int64_t number, Error *error)
{
    if (!map_get(&trial->places, (uint64_t)number)) {
        Card card;
        if (!trial->fetch(trial->context, number, &card, error))
            return NULL;
        VEC_PUSH(&trial->showings, (Showing){card});
        map_put(&trial->places, (uint64_t)number, (uint32_t)trial->showings.count);
    }
    return &trial->showings.at[map_get(&trial->places, (uint64_t)number) - 1];
}

static void count_hit(Hearing *hearing, Showing *showing, NodeId id)
{
    Trial *trial = hearing->trial;
    const Exhibit *exhibit = hearing->exhibit;
    Verdict verdict = hearing->verdicts[id];
    showing->hits++;
    showing->verdicts[verdict]++;
    showing->record.hits++;
    showing->record.wrong += verdict == VERDICT_WRONG;
    showing->record.right += verdict == VERDICT_RIGHT;
    if (showing->touches.count < MOST_TOUCHES)
        VEC_PUSH(&showing->touches,
                 (Quote){alloc_string(state_problem(exhibit->state)),
                         alloc_string(tree_node(hearing->tree, id)->text), NULL,
                         string_copy(exhibit->session), exhibit->session ? id : NODE_ROOT});
    if (showing->card.kind == KIND_FALLACY)
        cut_at(hearing, (uint32_t)(showing - trial->showings.at) + 1, id, &showing->cut);
    if (showing->card.effect == EFFECT_PRUNE)
        cut_at(hearing, ALL_PRUNERS, id, &trial->pruned);
}

static void count_step(Catch *catch, bool hit, bool own)
{
    catch->steps++;
    catch->hit += hit;
    catch->own += own && !hit;
}

static bool count_matches(Hearing *hearing, NodeId id, const CardList *found, Error *error)
{
    Trial *trial = hearing->trial;
    bool hit = false, own = false;
    VEC_EACH(card, found) {
        Showing *showing = showing_of(trial, card->number, error);
        if (!showing)
            return false;
        if (is_own(&showing->card, hearing->exhibit, id)) {
            showing->own++;
            own |= card->kind == KIND_FALLACY;
        } else {
            count_hit(hearing, showing, id);
            hit |= card->kind == KIND_FALLACY;
        }
    }
    trial->steps++;
    if (tree_node(hearing->tree, id)->label == LABEL_WRONG)
        count_step(&trial->labelled_wrong, hit, own);
    if (hearing->verdicts[id] == VERDICT_WRONG || hearing->verdicts[id] == VERDICT_RIGHT)
        count_step(hearing->verdicts[id] == VERDICT_WRONG ? &trial->wrong : &trial->right, hit,
                   own);
    return true;
}

static bool hear_step(Hearing *hearing, NodeId id, Error *error)
{
    Trial *trial = hearing->trial;
    const Exhibit *exhibit = hearing->exhibit;
    Reach reach = {state_problem(exhibit->state), trial->tags, .candidates = true};
    Probe probe = probe_of(exhibit->state, exhibit->domain, id);
    CardList found = {0}, spent = {0};
    bool ok = trial->shelf.match(trial->shelf.context, &reach, &probe, exhibit->domain->ask != NULL,
                                 &found, &spent, error) &&
              count_matches(hearing, id, &found, error);
    for (size_t i = 0; ok && i < spent.count; i++) {
        Showing *showing = showing_of(trial, spent.at[i].number, error);
        if ((ok = showing != NULL))
            showing->gave_up = true;
    }
    cards_free(&found);
    cards_free(&spent);
    return ok;
}

bool trial_run(Trial *trial, const Exhibit *exhibit, Error *error)
{
    Hearing hearing = {trial, exhibit, &exhibit->state->tree, find_verdicts(exhibit->state)};
    hearing.cuts = find_cuts(&hearing);
    bool ok = true;
    for (NodeId id = 1; ok && id < hearing.tree->nodes.count; id++)
        ok = trial->proceed(trial->context, error) && hear_step(&hearing, id, error);
    trial->problems++;
    free(hearing.verdicts);
    free(hearing.cuts);
    map_free(&hearing.hits);
    return ok;
}

void trial_free(Trial *trial)
{
    VEC_EACH(showing, &trial->showings) {
        card_free(&showing->card);
        quotes_free(&showing->touches);
    }
    VEC_FREE(&trial->showings);
    map_free(&trial->places);
}
