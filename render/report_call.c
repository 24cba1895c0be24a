#include "render/report.h"

#include "search/base/json.h"

#include <inttypes.h>
#include <string.h>

bool call_concerns(const State *state, CallId call, NodeId id)
{
    return call == tree_node(&state->tree, id)->call ||
           ledger_call(&state->ledger, call)->node == id;
}

static void add_section(Page *page, const char *label, const char *text)
{
    if (text && *text) {
        page_addf(page, STYLE_ACTIVE, "[%s]\n", label);
        page_addf(page, STYLE_PLAIN, "%s\n", text);
    }
}

/* The messages as they read, then the rest of the body as it was sent. */
static void add_request(Page *page, const char *body)
{
    Error ignored;
    cJSON *json = json_parse(body, strlen(body), &ignored);
    const cJSON *message;
    cJSON_ArrayForEach(message, json_member(json, "messages"))
        add_section(page, json_string(message, "role") ? json_string(message, "role") : "?",
                    json_string(message, "content"));
    Text rest = {0};
    cJSON_DeleteItemFromObjectCaseSensitive(json, "messages");
    if (json)
        json_print(&rest, json);
    page_addf(page, STYLE_DIM, "%s\n", json ? text_string(&rest) : body);
    text_free(&rest);
    cJSON_Delete(json);
}

static void add_reply(Page *page, const Event *reply)
{
    add_section(page, "reasoning", reply->paper.reasoning);
    add_section(page, "reply", reply->paper.body);
    add_section(page, "as received", reply->paper.raw);
    if (reply->paper.outcome != REPLY_DONE)
        page_addf(page, STYLE_BAD, "%s%s%s\n\n", outcome_names[reply->paper.outcome],
                  reply->reason ? ": " : "", reply->reason ? reply->reason : "");
    else
        page_addf(page, STYLE_DIM, "%s%" PRId64 " prompt and %" PRId64 " generated tokens\n\n",
                  reply->paper.estimated ? "about " : "", reply->paper.tokens.prompt,
                  reply->paper.tokens.completion);
}

void report_paper(Page *page, const State *state, const Event *paper)
{
    static const char *const purposes[] = {[ROLE_POLICY] = "what follows",
                                           [ROLE_SCORER] = "a score for",
                                           [ROLE_MEMORY] = "a lesson under",
                                           [ROLE_VERIFIER] = "a check of"};
    if (paper->type == EVENT_REPLY) {
        add_reply(page, paper);
        return;
    }
    const Call *call = ledger_call(&state->ledger, paper->call);
    const char *purpose = call->role == ROLE_POLICY && tree_node(&state->tree, call->node)->answer
                              ? "a sample to compare with"
                              : purposes[call->role];
    page_addf(page, STYLE_TITLE, "Call %u asks %s for %s #%u\n", paper->call, call->model, purpose,
              call->node);
    add_request(page, paper->paper.body ? paper->paper.body : "");
}
