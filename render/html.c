#include "render/html.h"

#include "render/fields.h"
#include "render/pieces.h"
#include "render/report.h"
#include "render/web/frames.h"
#include "search/base/embed.h"
#include "search/base/utf8.h"
#include "search/core/priority.h"

#include <math.h>
#include <string.h>

EMBED(page_html, "render/web/page.html");
EMBED(page_css, "render/web/page.css");
EMBED(page_js, "render/web/page.js");

/* Adds nothing for NULL. A browser obeys bidirectional controls as a terminal does. */
static void add_text(cJSON *json, const char *name, const char *string)
{
    if (!string)
        return;
    Text harmless = {0};
    utf8_add_sanitised(&harmless, string);
    json_add_string(json, name, text_string(&harmless));
    text_free(&harmless);
}

static void add_step(cJSON *json, const State *state, NodeId id)
{
    char *plain = node_string(state, id, false), *raw = node_string(state, id, true);
    json_add_string(json, "text", plain);
    if (!string_equal(plain, raw))
        json_add_string(json, "raw", raw);
    free(plain);
    free(raw);
}

static void add_notes(cJSON *json, const State *state, const Node *node)
{
    static const char *const types[] = {
        [NOTE_SCORE] = "score",   [NOTE_ERROR] = "error", [NOTE_MATCH] = "match",
        [NOTE_TAUGHT] = "taught", [NOTE_LABEL] = "label",
    };
    const Tree *tree = &state->tree;
    cJSON *notes = cJSON_AddArrayToObject(json, "notes");
    for (const Note *note = note_last(tree, node); note; note = note_previous(tree, note)) {
        if (note->entry && !memory_noted(&state->memory, note))
            continue;
        cJSON *item = fields_new_item(notes);
        json_add_integer(item, "serial", note - tree->notes.at);
        json_add_string(item, "type", types[note->type]);
        add_text(item, "source", note->source);
        add_text(item, "reason", note->reason);
        if (note->entry)
            json_add_integer(item, "entry", note->entry);
        if (note->type == NOTE_SCORE && note->value != SCORE_NONE)
            cJSON_AddNumberToObject(item, "score", score_to_real(note->value));
    }
}

static void add_annex(cJSON *json, const State *state, NodeId id)
{
    Page page = {0};
    report_annex(&page, state, id, FULL);
    char *annex = page_take_string(&page);
    add_text(json, "annex", *annex ? annex : NULL);
    free(annex);
}

/* What never changes, or is shown only as it is at the end. The rest is in the frames. */
static void add_node(cJSON *json, const State *state, NodeId id)
{
    const Node *node = tree_node(&state->tree, id);
    add_step(json, state, id);
    add_text(json, "answer", node->answer);
    add_notes(json, state, node);
    add_annex(json, state, id);
    if (id == NODE_ROOT)
        return;
    json_add_integer(json, "parent", node->parent);
    json_add_string(json, "author", author_names[node->author]);
    if (node->action)
        json_add_string(json, "action", action_names[node->action]);
    if (node->label != LABEL_NONE)
        json_add_string(json, "label", label_names[node->label]);
    if (node->call)
        json_add_integer(json, "call", node->call);
    if (node->closed)
        return;
    double priority = priority_of(state, id).total;
    if (isinf(priority))
        json_add_string(json, "priority", "new");
    else
        cJSON_AddNumberToObject(json, "priority", round(priority * 100) / 100);
}

static void add_memory(cJSON *json, const State *state)
{
    cJSON *entries = cJSON_AddArrayToObject(json, "entries");
    VEC_EACH(entry, &state->memory.entries) {
        cJSON *item = fields_new_item(entries);
        json_add_string(item, "kind", kind_names[entry->kind]);
        json_add_string(item, "origin", origin_names[entry->origin]);
        json_add_integer(item, "node", entry->node);
        add_text(item, "text", entry->text);
    }
    cJSON *cues = cJSON_AddArrayToObject(json, "cues");
    VEC_EACH(cue, &state->ledger.cues) {
        cJSON *item = fields_new_item(cues);
        json_add_integer(item, "call", cue->call);
        json_add_integer(item, "entry", cue->entry);
    }
}

static void add_search(Text *text, const State *state)
{
    cJSON *json = cJSON_CreateObject();
    add_text(json, "method", state->options.method);
    add_text(json, "gold", state->gold);
    cJSON_AddNumberToObject(json, "good", state->options.tau_pos);
    cJSON_AddNumberToObject(json, "bad", state->options.tau_neg);
    cJSON *nodes = cJSON_AddArrayToObject(json, "nodes");
    for (NodeId id = 0; id < state->tree.nodes.count; id++)
        add_node(fields_new_item(nodes), state, id);
    add_memory(json, state);
    json_print(text, json);
    cJSON_Delete(json);
}

/* Only a `<` can end a script element or change how it is read, and JSON can do without. */
static void add_json(Text *text, const Text *json)
{
    for (const char *at = text_string(json); *at; at++) {
        if (*at == '<')
            text_add(text, "\\u003c");
        else
            text_add_char(text, *at);
    }
}

/* Copies the template up to a slot, and returns what follows the slot. */
static const char *copy_until(Text *text, const char *template, const char *slot)
{
    const char *found = strstr(template, slot);
    text_add_bytes(text, template, (size_t)(found - template));
    return found + strlen(slot);
}

void html_write(Text *text, const State *state, const History *history)
{
    Text search = {0}, frames = {0};
    add_search(&search, state);
    frames_write(&frames, state, history);

    const char *rest = copy_until(text, page_html, "{{style}}");
    text_add(text, page_css);
    rest = copy_until(text, rest, "{{search}}");
    add_json(text, &search);
    rest = copy_until(text, rest, "{{frames}}");
    add_json(text, &frames);
    rest = copy_until(text, rest, "{{script}}");
    text_add(text, page_js);
    text_add(text, rest);

    text_free(&search);
    text_free(&frames);
}
