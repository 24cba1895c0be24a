/* What the bank says. It is asked about each new step, and for cues before each expansion. A card
 * is copied into the session when it is first used, so that the session replays without the bank.
 */
#include "search/engine/inside.h"

static const JobType match_job = {ROLE_SCORER}, cues_job = {ROLE_POLICY};

static bool is_open(const Engine *engine)
{
    const Options *options = &engine->state.options;
    return engine->setup.stocked && (options->heuristics || options->fallacies);
}

bool borrow_matches(Engine *engine, NodeId id, RolloutId rollout)
{
    if (!is_open(engine) || map_get(&engine->looked_up, id))
        return false;
    jobs_add(engine, (Job){&match_job, .rollout = rollout, .node = id});
    return true;
}

bool borrow_cues(Engine *engine, const Walk *walk)
{
    if (!is_open(engine) || !engine->state.options.bank_cues)
        return false;
    jobs_add(engine, (Job){&cues_job, .rollout = walk->id, .node = walk->node});
    return true;
}

static Reach reach_of(const Engine *engine)
{
    Reach reach = engine->setup.reach;
    reach.problem = state_problem(&engine->state);
    return reach;
}

void borrow_send(Engine *engine, Job *job)
{
    Error error;
    if (!engine->librarian)
        engine->librarian =
            librarian_new(engine->setup.shelf, reach_of(engine), engine->client, &error);
    if (!engine->librarian) {
        goal_stop(engine, STOP_FAILED, error.message);
        return;
    }

    /* Some of the cues may be here already as the search's own, or muted, so it asks for more. */
    size_t cues = job->type == &cues_job ? 2 * (size_t)engine->state.options.bank_cues : 0;
    Enquiry enquiry = {.probe = {""}, .likeness = engine->domain->ask != NULL, .cues = cues};
    if (job->node != NODE_ROOT)
        enquiry.probe = probe_of(&engine->state, engine->domain, job->node);
    job->ticket = librarian_ask(engine->librarian, enquiry);
}

static Event lent_wording(const Engine *engine, const Card *card)
{
    Event event = rules_wording(engine, card);
    event.learnt.scope = card->scope;
    event.learnt.lent = true;
    return event;
}

static EntryId adopt(Engine *engine, const Card *card)
{
    Event event = lent_wording(engine, card);
    event.type = EVENT_ENTRY;
    event.entry = (EntryId)engine->state.memory.entries.count + 1;
    event.learnt.origin = card->origin;
    event.learnt.uid = card->uid;
    emit(engine, event);
    return event.entry;
}

static bool is_stale(const Entry *entry, Event fresh)
{
    return entry->altered || !string_equal(entry->scope, fresh.learnt.scope) ||
           entry->kind != fresh.learnt.kind || entry->matcher != fresh.learnt.matcher ||
           entry->effect != fresh.learnt.effect || entry->cue != fresh.learnt.cue ||
           entry->status != fresh.learnt.status || !string_equal(entry->text, fresh.text) ||
           !string_equal(entry->match, fresh.learnt.match);
}

/* Brings an entry up to date with its card. One that is out of reach is as good as muted. */
static void refresh(Engine *engine, Entry before, const Card *card)
{
    Reach reach = reach_of(engine);
    Event event = lent_wording(engine, card);
    event.entry = before.id;
    event.learnt.lent = before.lent;
    if (card->status > STATUS_MUTED || (before.lent && !card_is_in_reach(card, &reach)))
        event.learnt.status = STATUS_MUTED;
    if (!is_stale(&before, event))
        return;
    emit(engine, event);
    rules_reconcile(engine, before.id, &before);
}

/* The entry for a card that the bank has found; or NULL where it is switched off, or where the
 * search has an entry of its own for it, which does its own work. */
static const Entry *entry_for(Engine *engine, const Card *card)
{
    const State *state = &engine->state;
    const Entry *entry = memory_find_uid(&state->memory, card->uid);
    if (!(card->kind == KIND_FALLACY ? state->options.fallacies : state->options.heuristics))
        return NULL;
    if (!entry)
        return memory_entry(&state->memory, adopt(engine, card));
    if (!entry->lent || entry->forgotten)
        return NULL;
    refresh(engine, *entry, card);
    return entry;
}

static void take_matches(Engine *engine, const Job *job, const Enquiry *enquiry)
{
    const Entry *entry;
    map_put(&engine->looked_up, job->node, 1);
    VEC_EACH(card, &enquiry->found)
        if ((entry = entry_for(engine, card)))
            rules_match(engine, job->node, entry);
    evaluate_node(engine, job->node, job->rollout);
}

static void take_cues(Engine *engine, const Job *job, const Enquiry *enquiry)
{
    EntryList offered = {0};
    VEC_EACH(card, &enquiry->found) {
        bool room = (int64_t)offered.count < engine->state.options.bank_cues;
        const Entry *entry = room ? entry_for(engine, card) : NULL;
        if (entry)
            VEC_PUSH(&offered, entry->id);
    }
    expand_ask(engine, walk_of(engine, job->rollout), &offered);
    VEC_FREE(&offered);
}

/* As with a server, a fault stops the search and leaves the job waiting for `run`. A job that has
 * been cancelled is no longer there. */
static void take_answer(Engine *engine, const Enquiry *enquiry)
{
    Job *job = NULL;
    VEC_EACH(each, &engine->jobs)
        job = (*each)->ticket == enquiry->ticket ? *each : job;
    const Entry *entry;
    VEC_EACH(card, &enquiry->spent)
        if ((entry = entry_for(engine, card)))
            rules_report_spent(engine, job ? job->node : NODE_ROOT, entry);
    if (!job)
        return;
    if (enquiry->error.kind) {
        job->ticket = 0;
        goal_stop(engine, STOP_FAILED, enquiry->error.message);
        return;
    }

    Job done = *job;
    job_remove(job);
    (done.type == &cues_job ? take_cues : take_matches)(engine, &done, enquiry);
}

void borrow_receive(Engine *engine)
{
    size_t count = 0;
    Enquiry *answers = engine->librarian ? librarian_answers(engine->librarian, &count) : NULL;
    for (size_t i = 0; i < count; i++) {
        take_answer(engine, &answers[i]);
        enquiry_free(&answers[i]);
    }
    free(answers);
}

/* A new rule applies to the tree that is already there. */
static void try_on_tree(Engine *engine, const Card *card)
{
    NodeList hits = {0};
    Error gave_up;
    const Entry *entry = NULL;
    if (card_hits(card, &engine->state, engine->domain, &hits, &gave_up) && hits.count)
        entry = entry_for(engine, card);
    if (entry)
        rules_reconcile(engine, entry->id, NULL);
    VEC_FREE(&hits);
}

/* The search's own entry outlives its card. */
static void take_change(Engine *engine, const Card *card)
{
    const Memory *memory = &engine->state.memory;
    const Entry *entry = card->number ? memory_entry(memory, (EntryId)card->number)
                                      : memory_find_uid(memory, card->uid);
    bool gone = card->status > STATUS_MUTED;
    Reach reach = reach_of(engine);
    engine->setup.stocked |= card_is_in_reach(card, &reach);

    if (entry && !entry->lent && !string_equal(entry->scope, gone ? NULL : card->scope))
        emit(engine, (Event){EVENT_KEEP, .entry = entry->id,
                             .learnt = {.uid = card->uid, .scope = gone ? NULL : card->scope}});
    if (entry && (entry->lent || !gone))
        refresh(engine, *entry, card);
    else if (!entry && card_is_in_reach(card, &reach))
        try_on_tree(engine, card);
}

bool borrow_obey(Engine *engine, const Command *command, Text *report, Error *error)
{
    walks_tidy(engine);
    VEC_EACH(card, &command->cards)
        take_change(engine, card);
    return true;
}
