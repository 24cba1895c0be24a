#include "search/core/state.h"

#include <inttypes.h>

static const char *or_dash(const char *string)
{
    return string ? string : "-";
}

static void dump_node(const Tree *tree, const Node *node, Text *text)
{
    text_addf(text, "node %td parent %d N %u W %" PRId64 " load %u score %d reward %d",
              node - tree->nodes.at, (int)node->parent, node->visits, node->rewards, node->load,
              node->score, node->reward);
    text_addf(text, " key %" PRIx64 " end %s class %d twin %d prunes %x samples %u expansions %u",
              node->key, end_names[node->end], (int)node->class, (int)node->twin, node->prunes,
              node->samples, node->expansions);
    text_addf(text, " open %u below %u flags %d%d%d%d rollout %u call %u: %s => %s\n",
              node->open_children, node->descendants, node->evaluated, node->complete, node->closed,
              node->erred, node->rollout, node->call, node->text, or_dash(node->answer));
    const Figures *given = node_given(tree, node);
    text_addf(text, "  by %s action %s label %s\n", author_names[node->author],
              action_names[node->action], label_names[node->label]);
    if (given)
        text_addf(text, "  given %a %a %a\n", given->visits, given->value, given->score);
    for (const Note *note = note_last(tree, node); note; note = note_previous(tree, note))
        text_addf(text, "  note %d %s %d entry %u: %s\n", note->type, or_dash(note->source),
                  note->value, note->entry, or_dash(note->reason));
}

static void dump_entry(const Entry *entry, Text *text)
{
    text_addf(text, "entry %c%u %s %s %s key %" PRIx64 " bias %d node %u flags %d%d",
              entry_letter(entry), entry->id, origin_names[entry->origin],
              matcher_names[entry->matcher], effect_names[entry->effect], entry->key, entry->bias,
              entry->node, entry->cue, entry->forgotten);
    text_addf(text, "%d%d%d %s uid %s scope %s match %s", entry->evicted, entry->lent,
              entry->altered, status_names[entry->status], or_dash(entry->uid),
              or_dash(entry->scope), or_dash(entry->match));
    text_addf(text, " into %u conflict %u counts %u %u %u %u %u: %s\n", entry->distilled_into,
              entry->conflicts_with, entry->seen, entry->hits, entry->cued, entry->wins,
              entry->losses, entry->text);
}

static void dump_ledger(const Ledger *ledger, Text *text)
{
    VEC_EACH(call, &ledger->calls)
        text_addf(text, "call %s %s node %u open %d\n", role_names[call->role], call->model,
                  call->node, call->open);
    VEC_EACH(paper, &ledger->papers)
        text_addf(text, "paper of call %u at %" PRId64 "\n", paper->call, paper->offset);
    VEC_EACH(cue, &ledger->cues)
        text_addf(text, "cue %u in call %u\n", cue->entry, cue->call);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const Tokens *tokens = &ledger->by_role[role].tokens;
        text_addf(text, "tokens %s %" PRId64 " %" PRId64 " %" PRId64 "\n", role_names[role],
                  tokens->prompt, tokens->completion, tokens->cached);
    }
}

static void dump_annex(const Annex *annex, Text *text)
{
    text_addf(text, "base %u since %u round %zu\n", annex->base, annex->based, annex->round);
    VEC_EACH(event, &annex->events)
        text_addf(text, "annex %d node %u agent %u: %s %s %s\n", (int)event->type, event->node,
                  event->agent, or_dash(event->name), or_dash(event->text), or_dash(event->reason));
    VEC_EACH(outing, &annex->outings)
        text_addf(text, "outing of %u to %u for %d\n", outing->agent, outing->end, outing->reward);
    VEC_EACH(weight, &annex->prior)
        text_addf(text, "weight %a: %s\n", weight->logit, weight->name);
}

void state_dump(const State *state, Text *text)
{
    text_addf(text, "domain %s rollouts %u last move %d\n", or_dash(state->domain), state->rollouts,
              (int)state->last_move.type);
    text_addf(text, "stopped %s at %" PRId64 " ms: %s\n", stop_names[state->stopped], state->ms,
              or_dash(state->stop_reason));
    for (size_t i = 0; i < OPTION_COUNT; i++)
        text_addf(text, "option %s %s\n", option_table[i].name, state->options.texts[i]);
    for (size_t i = 0; i < TEMPLATE_COUNT; i++)
        text_addf(text, "template %s %s\n", template_table[i].name, or_dash(state->templates[i]));
    VEC_EACH(rollout, &state->open)
        text_addf(text, "rollout %u at %u after %d\n", rollout->id, rollout->node,
                  (int)rollout->done);
    text_addf(text, "gold %s focus %u redo %zu\n", or_dash(state->gold), state->focus,
              state->redo.count);
    VEC_EACH(breakpoint, &state->breakpoints)
        text_addf(text, "breakpoint %" PRId64 ": %s\n", breakpoint->number, breakpoint->condition);
    VEC_EACH(event, &state->undo)
        text_addf(text, "undo %d node %u entry %u: %s\n", (int)event->type, event->node,
                  event->entry, or_dash(event->text));
    VEC_EACH(node, &state->tree.nodes)
        dump_node(&state->tree, node, text);
    VEC_EACH(entry, &state->memory.entries)
        dump_entry(entry, text);
    dump_ledger(&state->ledger, text);
    dump_annex(&state->annex, text);
}
