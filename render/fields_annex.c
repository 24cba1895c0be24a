#include "render/fields.h"

void fields_annex(cJSON *json, const State *state, NodeId id)
{
    cJSON *passages = cJSON_AddArrayToObject(json, "passages");
    ANNEX_EACH(event, &state->annex, EVENT_PASSAGE, id) {
        cJSON *item = fields_new_item(passages);
        json_add_string(item, "source", event->name);
        json_add_string(item, "text", event->text);
    }
    cJSON *checks = cJSON_AddArrayToObject(json, "checks");
    ANNEX_EACH(event, &state->annex, EVENT_CHECK, id) {
        cJSON *item = fields_new_item(checks);
        json_add_string(item, "by", role_names[event->check.by]);
        json_add_integer(item, "from", event->check.from);
        json_add_string(item, "text", event->text);
        json_add_string(item, "answer", event->check.answer);
        cJSON_AddBoolToObject(item, "agrees", event->check.agrees);
    }
}

static void add_speech(cJSON *debate, const Event *event)
{
    bool plan = event->type == EVENT_PLAN;
    cJSON *item = fields_new_item((cJSON *)json_member(debate, plan ? "plans" : "votes"));
    json_add_integer(item, "agent", event->agent);
    if (event->plan.step == NODE_ROOT)
        cJSON_AddNullToObject(item, "step");
    else
        json_add_integer(item, "step", event->plan.step);
    if (plan) {
        json_add_integer(item, "end", event->plan.end);
        cJSON_AddNumberToObject(item, "reward", score_to_real(event->value));
    } else {
        json_add_string(item, "reason", event->reason);
    }
}

void fields_debates(cJSON *json, const State *state)
{
    cJSON *debates = cJSON_AddArrayToObject(json, "debates"), *debate = NULL;
    VEC_EACH(event, &state->annex.events) {
        if (event->type < EVENT_PLAN || event->type > EVENT_COMMIT)
            continue;
        if (!debate) {
            debate = fields_new_item(debates);
            cJSON_AddArrayToObject(debate, "plans");
            cJSON_AddArrayToObject(debate, "votes");
        }
        if (event->type != EVENT_COMMIT) {
            add_speech(debate, event);
            continue;
        }
        json_add_integer(debate, "commit", event->node);
        json_add_string(debate, "reason", event->reason);
        debate = NULL;
    }
    if (debate) {
        cJSON_AddNullToObject(debate, "commit");
        cJSON_AddNullToObject(debate, "reason");
    }
}

void fields_prior(cJSON *json, const State *state)
{
    cJSON *weights = cJSON_AddArrayToObject(json, "prior");
    VEC_EACH(weight, &state->annex.prior) {
        cJSON *item = fields_new_item(weights);
        json_add_string(item, "feature", weight->name);
        cJSON_AddNumberToObject(item, "weight", weight->logit);
    }
}
