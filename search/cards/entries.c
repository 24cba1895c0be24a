#include "search/cards/entries.h"

#include "search/cards/match.h"

enum { LESSON_BYTES = 300 };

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

Quote quote_of(const State *state, NodeId id, const char *session)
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
    /* A learnt entry may know its step only by a key. In a puzzle, that key is a state's. */
    bool of_a_state = entry->matcher == MATCHER_ANYWHERE && entry->key != words_key(node->text);
    if (entry->matcher == MATCHER_PATTERN || (!entry->match && of_a_state) || entry->lent)
        card.key = entry->key;
    else if (entry->node != NODE_ROOT && (entry->matcher == MATCHER_STEP || !entry->match))
        card_aim(&card, entry->matcher, state, entry->node);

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
    words_add_line(&lesson, quote.reason ? quote.reason : quote.step, LESSON_BYTES);
    Card card = card_about(state, KIND_FALLACY, text_string(&lesson));
    text_free(&lesson);
    card_aim(&card, MATCHER_STEP, state, id);
    card_quote(&card, &quote);
    card.record.seen = 1;
    return card;
}
