#include "search/core/ledger.h"

bool ledger_was_cued(const Ledger *ledger, CallId call, EntryId entry)
{
    /* Cues are in the order of their calls. */
    for (size_t i = ledger->cues.count; call && i-- && ledger->cues.at[i].call >= call;)
        if (ledger->cues.at[i].call == call && ledger->cues.at[i].entry == entry)
            return true;
    return false;
}

void ledger_free(Ledger *ledger)
{
    VEC_FREE(&ledger->calls);
    VEC_FREE(&ledger->papers);
    VEC_FREE(&ledger->cues);
}

size_t ledger_detach(Ledger *ledger)
{
    return VEC_DETACH(&ledger->calls) + VEC_DETACH(&ledger->papers) + VEC_DETACH(&ledger->cues);
}

static void charge(Ledger *ledger, Role role, int64_t calls, Tokens tokens)
{
    Cost *costs[] = {&ledger->by_role[role], &ledger->total};
    for (size_t i = 0; i < COUNT_OF(costs); i++) {
        costs[i]->calls += calls;
        costs[i]->tokens.prompt += tokens.prompt;
        costs[i]->tokens.completion += tokens.completion;
        costs[i]->tokens.cached += tokens.cached;
    }
}

void ledger_apply(Ledger *ledger, const Event *event)
{
    if (event_is_paper(event))
        VEC_PUSH(&ledger->papers, (Paper){event->call, event->paper.offset});

    if (event->type == EVENT_CALL) {
        VEC_PUSH(&ledger->calls, (Call){event->name, event->called.role, event->node, true});
        charge(ledger, event->called.role, 1, (Tokens){0});
    } else if (event->type == EVENT_CUE) {
        VEC_PUSH(&ledger->cues, (Cue){event->call, event->entry});
    } else if (event->type == EVENT_REPLY) {
        Call *call = &ledger->calls.at[event->call - 1];
        call->open = event->paper.outcome == REPLY_RETRIED;
        charge(ledger, call->role, 0, event->paper.tokens);
    }
}
