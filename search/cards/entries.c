#include "search/cards/entries.h"

#include "search/cards/match.h"
#include "search/cards/verdict.h"

enum { MOST_QUOTES = 5, MOST_TOUCHES = 200 };

/* What a labeller said against a step, or else the scorer that liked it least; or NULL. */
static const char *objection(const Tree *tree, const Node *node)
{
    const Note *least = NULL;
    for (const Note *note = note_last(tree, node); note; note = note_previous(tree, note)) {
        if (note->type == NOTE_LABEL)
            return note->reason;
        if (note->type == NOTE_SCORE && note->reason && note->value != SCORE_NONE &&
            (!least || note->value < least->value))
            least = note;
    }
    return least ? least->reason : NULL;
}

/* A step with the reason that was given against it. It points into `state` and `session`. */
static Quote quote_of(const State *state, NodeId id, const char *session)
{
    const Node *node = tree_node(&state->tree, id);
    return (Quote){(char *)state_problem(state), (char *)node->text,
                   (char *)objection(&state->tree, node), (char *)session, id};
}

void card_aim(Card *card, Matcher matcher, const State *state, NodeId id)
{
    Error never;
    card_set(card, "matcher", matcher_names[matcher], &never);
    card_set(card, "match", matcher ? tree_node(&state->tree, id)->text : "", &never);
    card->key = matcher == MATCHER_STEP ? probe_of(state, NULL, id).after : 0;
}

static Card card_about(const State *state, Kind kind, const char *text)
{
    Card card = card_new(kind);
    Error empty;
    card_set(&card, "text", text, &empty);
    card_set(&card, "scope", SCOPE_PROBLEM, &empty);
    card_set(&card, "problem", state_problem(state), &empty);
    return card;
}

Card card_from_entry(const State *state, const Entry *entry, const char *session)
{
    const Node *node = tree_node(&state->tree, entry->node);
    Card card = card_about(state, entry->kind, entry->text);
    Error unread;
    card.matcher = entry->matcher;
    card.match = string_copy(entry->match);

    /* A learnt entry knows its step only by a key. In a puzzle, that key is a state's. */
    bool of_a_state = entry->matcher == MATCHER_ANYWHERE && entry->key != words_key(node->text);
    if (entry->match || entry->lent || entry->matcher == MATCHER_PATTERN || of_a_state)
        card.key = entry->key;
    else if (entry->node != NODE_ROOT)
        card_aim(&card, entry->matcher, state, entry->node);

    card.number = entry->id;
    card.doubt = entry->conflicts_with ? DOUBT_CONFLICT : DOUBT_NONE;
    card.other = entry->conflicts_with;
    card.uid = string_copy(entry->uid);
    card.origin = entry->origin;
    card.status = entry->forgotten ? STATUS_DELETED : entry->status;
    card.effect = entry->effect;
    card.cue = entry->cue;
    card.record = (Record){entry->seen, entry->hits, .prompts = entry->cued};
    if (entry->scope)
        card_set(&card, "scope", entry->scope, &unread);
    if (entry->node != NODE_ROOT) {
        Quote quote = quote_of(state, entry->node, session);
        card_quote(&card, &quote);
    }
    return card;
}

Card card_from_step(const State *state, NodeId id, const char *session)
{
    Quote quote = quote_of(state, id, session);
    Text lesson = {0};
    const Node *node = tree_node(&state->tree, id);
    bool blames = quote.reason && (node->label == LABEL_WRONG || node->score <= SCORE_ONE / 2);
    words_add_line(&lesson, blames ? quote.reason : quote.step, LESSON_BYTES);
    Card card = card_about(state, KIND_FALLACY, text_string(&lesson));
    text_free(&lesson);
    card_aim(&card, MATCHER_STEP, state, id);
    card_quote(&card, &quote);
    card.record.seen = 1;
    return card;
}

void card_trace(Card *card, const State *state, EntryId id, const char *session, QuoteList *touches)
{
    NodeList hits = {0};
    for (NodeId each = 1; each < state->tree.nodes.count; each++) {
        const Node *node = tree_node(&state->tree, each);
        bool taught = note_about(&state->tree, node, NOTE_TAUGHT, id);
        bool matched = note_about(&state->tree, node, NOTE_MATCH, id);
        if (!taught && !matched)
            continue;
        Quote quote = quote_of(state, each, session);
        if (taught && card->evidence.count < MOST_QUOTES)
            card_quote(card, &quote);
        if (matched && touches->count < MOST_TOUCHES)
            VEC_PUSH(touches, quote_copy(&quote));
        if (matched)
            VEC_PUSH(&hits, each);
    }

    Verdict *verdicts = hits.count ? verdicts_find(state, &hits) : NULL;
    VEC_EACH(hit, &hits) {
        card->record.wrong += verdicts[*hit] == VERDICT_WRONG;
        card->record.right += verdicts[*hit] == VERDICT_RIGHT;
    }
    free(verdicts);
    VEC_FREE(&hits);
}
