#include "search/prm/panel.h"

#include "search/base/hash.h"

static const Node *node_of(const Panel *panel, NodeId id)
{
    return tree_node(&panel->state->tree, id);
}

/* A scorer's opinion of a step, or its failure to give one; NULL if it has not been asked. */
static const Note *said_by(const Panel *panel, NodeId id, const Scorer *scorer)
{
    const Tree *tree = &panel->state->tree;
    const Note *note = note_last(tree, node_of(panel, id));
    while (note && !string_equal(note->source, scorer->name))
        note = note_previous(tree, note);
    return note;
}

const Note *panel_objection(const Panel *panel, NodeId id)
{
    const Note *least = NULL;
    for (size_t i = 0; i < panel->scorers->count; i++) {
        const Scorer *scorer = panel->scorers->at[i];
        const Note *note = said_by(panel, id, scorer);
        double tau = scorer->probability ? panel->tau_prm : panel->state->options.tau_neg;
        if (note && note->type == NOTE_SCORE && note->value != SCORE_NONE &&
            note->value <= score_from_real(tau) && (!least || note->value < least->value))
            least = note;
    }
    return least;
}

static void record_score(const Panel *panel, NodeId id, const char *source, CallId call,
                         const Opinion *opinion)
{
    panel->record(panel->context,
                  (Event){EVENT_SCORE, .node = id, .call = call, .name = source,
                          .value = opinion->value, .partial = opinion->partial,
                          .reason = opinion->reason.length ? opinion->reason.data : NULL});
}

static void record_error(const Panel *panel, NodeId id, const char *source, CallId call,
                         const Error *error)
{
    panel->record(panel->context, (Event){EVENT_ERROR, .node = id, .call = call, .name = source,
                                          .reason = error->message});
}

/* Keeps the lesser of two opinions in `least`, and frees the other. */
static void keep_least(Opinion *least, Opinion *opinion)
{
    if (!opinion->partial && score_least(least->value, opinion->value) != least->value) {
        Opinion other = *least;
        *least = *opinion;
        *opinion = other;
    }
    text_free(&opinion->reason);
}

/* Has a scorer give an opinion that takes no call, or no further one. */
static void conclude(const Panel *panel, NodeId id, const Scorer *scorer, Opinion *least)
{
    Opinion opinion = {.value = SCORE_NONE};
    Error error;
    if (scorer->score)
        scorer->score(panel->state, id, &opinion);
    if (scorer->score || scorer->conclude(panel->domain, panel->state, id, &opinion, &error))
        record_score(panel, id, scorer->name, 0, &opinion);
    else
        record_error(panel, id, scorer->name, 0, &error);
    keep_least(least, &opinion);
}

/* The last step of the prompt that a scorer needs next, or NODE_NONE if it needs no call. */
static NodeId step_to_show(const Panel *panel, NodeId id, const Scorer *scorer)
{
    if (scorer->wants)
        return scorer->wants(panel->state, id);
    if (scorer->read_path && panel->last != NODE_ROOT)
        return panel->last;
    return scorer->ask ? id : NODE_NONE;
}

/* Each reply leaves a note, so the number of notes tells one sample from the next. */
static uint32_t seed_for(const Panel *panel, NodeId id)
{
    const State *state = panel->state;
    return (uint32_t)hash_mix(hash_mix((uint64_t)state->options.seed, id), state->tree.notes.count);
}

bool panel_consult(const Panel *panel, NodeId id, Opinion *least, Query *query)
{
    bool overruled = node_user_score(&panel->state->tree, node_of(panel, id)) != SCORE_NONE;
    for (size_t i = 0; i < panel->scorers->count; i++) {
        const Scorer *scorer = panel->scorers->at[i];
        if (!overruled && (node_of(panel, id)->prunes || node_of(panel, id)->score == 0))
            break;
        if (said_by(panel, id, scorer))
            continue;
        if (!overruled && scorer->ask && panel_objection(panel, id))
            break;
        *query = (Query){scorer, id, step_to_show(panel, id, scorer), seed_for(panel, id)};
        if (query->shown != NODE_NONE)
            return true;
        conclude(panel, id, scorer, least);
    }
    return false;
}

void panel_ask(const Panel *panel, const Query *query, ChatRequest *request)
{
    query->scorer->ask(panel->domain, panel->state, query->shown, request);
    request->seed = query->seed;
}

/* The reply covers the whole path, but the steps before the query's have had their turn. */
static void hear_path(const Panel *panel, const Query *query, CallId call, const ChatReply *reply,
                      Opinion *least)
{
    NodeList path = {0};
    Error error;
    tree_path(&panel->state->tree, query->shown, &path);
    Score *scores = alloc_zeroed(path.count, sizeof *scores);
    bool read = query->scorer->read_path(reply, scores + 1, path.count - 1, &error);
    for (size_t i = node_of(panel, query->node)->depth; i < path.count; i++) {
        Opinion opinion = {.value = read ? scores[i] : SCORE_NONE};
        if (read)
            record_score(panel, path.at[i], query->scorer->name, call, &opinion);
        else
            record_error(panel, path.at[i], query->scorer->name, call, &error);
        if (path.at[i] == query->node)
            keep_least(least, &opinion);
    }
    free(scores);
    VEC_FREE(&path);
}

void panel_hear(Panel *panel, const Query *query, CallId call, const ChatReply *reply,
                const Error *failure, Opinion *least)
{
    const Scorer *scorer = query->scorer;
    const char *source = scorer->wants ? scorer->part(panel->state, query->shown) : scorer->name;
    Opinion opinion = {.value = SCORE_NONE, .partial = scorer->wants != NULL};
    Error error;
    if (failure && scorer->read_path && query->shown != query->node)
        panel->last = NODE_ROOT; /* the whole line may be too long where its start is not */
    else if (failure)
        record_error(panel, query->shown, source, call, failure);
    else if (scorer->read_path)
        hear_path(panel, query, call, reply, least);
    else if (scorer->wants ? scorer->hear(source, reply, &opinion, &error)
                           : scorer->read(reply, &opinion, &error))
        record_score(panel, query->shown, source, call, &opinion);
    else
        record_error(panel, query->shown, source, call, &error);
    keep_least(least, &opinion);
}
