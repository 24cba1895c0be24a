/* The same reports as JSON. Each function adds members to an object. Scripts depend on these
 * names: add to them, and never rename. Unknown is null. */
#pragma once

#include "search/base/json.h"
#include "search/cards/card.h"
#include "search/core/state.h"

void fields_status(cJSON *json, const State *state, bool running, const char *session);
void fields_tree(cJSON *json, const State *state); /* `nodes` and `memory` */
void fields_node(cJSON *json, const State *state, NodeId id);
void fields_notes(cJSON *json, const State *state, NodeId id);
void fields_why(cJSON *json, const State *state, NodeId id);
void fields_diff(cJSON *json, const State *const states[2], const NodeId ends[2]);
void fields_entry(cJSON *json, const Entry *entry);
void fields_memory(cJSON *json, const State *state);
void fields_answers(cJSON *json, const State *state);
void fields_paper(cJSON *json, const State *state, const Event *paper);

/* A card in full, and unless `touches` is NULL, the steps that it touched. */
void fields_card(cJSON *json, const Card *card, const QuoteList *touches);

/* Appends an empty object to an array. */
cJSON *fields_new_item(cJSON *array);

/* fields_annex.c. The first adds a node's passages, and the checks of its answer. */
void fields_annex(cJSON *json, const State *state, NodeId id);
void fields_debates(cJSON *json, const State *state);
void fields_prior(cJSON *json, const State *state);
