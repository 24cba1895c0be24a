#include "search/llm/chat.h"

#include <inttypes.h>

enum { TOKENS_AROUND_MESSAGE = 4 };

const char *const chat_role_names[] = {
    [CHAT_SYSTEM] = "system", [CHAT_USER] = "user", [CHAT_ASSISTANT] = "assistant"};

void chat_add(ChatRequest *request, ChatRole role, const char *content)
{
    VEC_PUSH(&request->messages, (ChatMessage){role, alloc_string(content)});
}

const char *chat_prefill(const ChatRequest *request)
{
    if (!request->messages.count || request->pooling)
        return NULL;
    const ChatMessage *last = &request->messages.at[request->messages.count - 1];
    return last->role == CHAT_ASSISTANT ? last->content : NULL;
}

ChatRequest chat_request_copy(const ChatRequest *request)
{
    ChatRequest copy = *request;
    copy.messages.at = NULL;
    copy.messages.count = copy.messages.capacity = 0;
    for (size_t i = 0; i < request->messages.count; i++)
        chat_add(&copy, request->messages.at[i].role, request->messages.at[i].content);
    return copy;
}

void chat_request_free(ChatRequest *request)
{
    VEC_EACH(message, &request->messages)
        free(message->content);
    VEC_FREE(&request->messages);
}

void chat_drop_alternatives(ChatReply *reply)
{
    VEC_EACH(alternative, &reply->alternatives)
        free(alternative->token);
    VEC_FREE(&reply->alternatives);
}

void chat_reply_free(ChatReply *reply)
{
    chat_drop_alternatives(reply);
    VEC_FREE(&reply->rows);
    VEC_FREE(&reply->vectors);
    text_free(&reply->content);
    text_free(&reply->reasoning);
    text_free(&reply->raw);
}

/* Prose runs at four bytes a token, while digits and signs are mostly a token each. */
int64_t chat_estimate_tokens(const char *text)
{
    int64_t quarters = 0;
    for (; *text; text++)
        quarters += is_letter(*text) || *text == ' ' || (*text & 0x80) ? 1 : 4;
    return (quarters + 3) / 4;
}

int64_t chat_estimate_prompt(const ChatRequest *request)
{
    int64_t tokens = 0;
    VEC_EACH(message, &request->messages)
        tokens += chat_estimate_tokens(message->content) + TOKENS_AROUND_MESSAGE;
    return tokens;
}

bool chat_fit_context(ChatRequest *request, int context, Error *error)
{
    int64_t prompt = chat_estimate_prompt(request);
    if (context && prompt >= context)
        return fail(error,
                    "the prompt, about %" PRId64 " tokens, does not fit a context of %d; give the "
                    "server more, and say so with `set context N`",
                    prompt, context);
    if (context)
        request->max_tokens = (int)MIN_OF(request->max_tokens, context - prompt);
    return true;
}
