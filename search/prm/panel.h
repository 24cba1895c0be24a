/* Takes a step through the scorers, for the search and for an audit alike. It keeps nothing: what
 * the scorers say becomes events, and the state shows who has spoken. The caller makes the calls:
 *
 *     while (panel_consult(&panel, id, &least, &query)) {
 *         panel_ask(&panel, &query, &request);
 *         ...
 *         panel_hear(&panel, &query, call, reply, failure, &least);
 *     }
 */
#pragma once

#include "search/core/scorer.h"
#include "search/llm/chat.h"

typedef struct {
    const Domain *domain;
    const State *state;
    const Scorers *scorers;
    /* Must apply the event to `state`, with a lasting copy of its text. */
    void (*record)(void *context, Event event);
    void *context;
    /* Where the steps are one finished line, its last: a scorer that can will take all at once.
     * Otherwise NODE_ROOT. */
    NodeId last;
    double tau_prm; /* as tau-neg, for the scorers that give a probability */
} Panel;

/* A call that a scorer needs. */
typedef struct {
    const Scorer *scorer;
    NodeId node;  /* the step to be scored */
    NodeId shown; /* the last step in the prompt */
    uint32_t seed;
} Query;

/* Asks the scorers that have not yet spoken, and keeps their least opinion in `least`, which starts
 * as none. Returns true, with a query, on coming to one that needs a model. No model is asked about
 * a step that is already found wrong, unless the user's score overrules that. */
bool panel_consult(const Panel *panel, NodeId id, Opinion *least, Query *query);

void panel_ask(const Panel *panel, const Query *query, ChatRequest *request);

/* Takes the reply or, if that is not NULL, `failure`, which is noted as an error. */
void panel_hear(Panel *panel, const Query *query, CallId call, const ChatReply *reply,
                const Error *failure, Opinion *least);

/* The least of the opinions by which a step is wrong, or NULL. */
const Note *panel_objection(const Panel *panel, NodeId id);
