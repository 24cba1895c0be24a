#include "tests/unit/llm_talk.h"

#include <string.h>

static void note_sent(void *context, __attribute__((unused)) const char *body)
{
    ((Notes *)context)->sent++;
}

static bool note_growth(void *context, const ChatReply *so_far)
{
    Notes *notes = context;
    notes->grew++;
    return !notes->cut_at || !strstr(text_string(&so_far->content), notes->cut_at);
}

static void note_retry(void *context, __attribute__((unused)) const ChatReply *failed)
{
    ((Notes *)context)->retried++;
}

static void note_reply(void *context, const ChatReply *reply)
{
    Notes *notes = context;
    notes->done++;
    notes->reply = (ChatReply){reply->outcome, .completion_tokens = reply->completion_tokens,
                               .estimated = reply->estimated, .error = reply->error};
    text_add(&notes->reply.content, text_string(&reply->content));
    text_add(&notes->reply.raw, text_string(&reply->raw));
}

const ChatListener note_taker = {note_sent, note_growth, note_retry, note_reply};

void poll_until(Client *client, const int *counter)
{
    while (!*counter)
        client_poll(client, -1);
}
