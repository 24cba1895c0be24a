/* Chat logs: each reply of the assistant is a solution to the question before it. */
#include "sessions/import/formats.h"

#include "search/answers/answer.h"

static const cJSON *messages_of(const cJSON *row)
{
    return value_first(row, NAMES("messages", "conversations", "conversation"));
}

bool has_messages(const cJSON *row)
{
    return cJSON_IsArray(messages_of(row));
}

static bool is_from(const cJSON *message, const char *const *roles)
{
    char *role = value_text(value_first(message, NAMES("role", "from")));
    bool found = string_index_caseless(roles, role) >= 0;
    free(role);
    return found;
}

static bool is_reply(const cJSON *message)
{
    return is_from(message, NAMES("assistant", "gpt", "model"));
}

/* Adds a message's content, which is a text or a list of parts. `kind` is "text" or "thinking". */
static void add_content(Text *text, const cJSON *message, const char *kind)
{
    const cJSON *content = value_first(message, NAMES("content", "value"));
    if (cJSON_IsString(content) && string_equal(kind, "text"))
        text_add(text, content->valuestring);
    for (const cJSON *part = value_head(content); part; part = part->next)
        if (json_string(part, kind))
            text_addf(text, "%s%s", text->length ? "\n\n" : "", json_string(part, kind));
}

/* Adds the steps of one message from the assistant, and says how to find its answer. */
static AnswerFinder *add_reply(Draft *draft, const cJSON *message)
{
    const cJSON *apart = value_first(message, NAMES("reasoning_content", "reasoning", "thinking"));
    Text text = {0};
    if (cJSON_IsString(apart))
        text_add(&text, apart->valuestring);
    add_content(&text, message, "thinking");
    draft_add_text(draft, text_string(&text));

    text_clear(&text);
    add_content(&text, message, "text");
    draft_add_text(draft, text_string(&text));
    AnswerFinder *find = answer_finder_for(text_string(&text));
    text_free(&text);
    return find;
}

/* A question from the user, and all that the assistant says until the user speaks again. */
typedef struct {
    const cJSON *question, *first, *last;
} Turn;

static void add_turn(Intake *intake, const Turn *turn, const char *name)
{
    Draft *draft = intake_begin(intake, name);
    Text question = {0};
    add_content(&question, turn->question, "text");
    text_trim(&question);
    if (question.length)
        draft->item.problem = arena_string(&intake->strings, question.data);
    else if (!draft->item.problem)
        draft->item.problem = NO_PROBLEM;
    text_free(&question);

    AnswerFinder *find = answer_declared;
    for (const cJSON *message = turn->first; message != turn->last->next; message = message->next)
        if (is_reply(message))
            find = add_reply(draft, message);
    draft_end(draft, find);
}

bool read_chat(Intake *intake, Error *error)
{
    VEC(Turn) turns = {0};
    const cJSON *question = NULL, *messages = messages_of(intake->row);
    for (const cJSON *message = messages->child; message; message = message->next) {
        if (is_from(message, NAMES("user", "human")))
            question = message;
        if (!is_reply(message))
            continue;
        if (!turns.count || turns.at[turns.count - 1].question != question)
            VEC_PUSH(&turns, (Turn){question, message});
        turns.at[turns.count - 1].last = message;
    }
    size_t count = turns.count;
    for (size_t i = 0; i < count; i++)
        add_turn(intake, &turns.at[i],
                 count > 1 ? intake_keep(intake, string_format("%zu", i)) : NULL);
    VEC_FREE(&turns);

    /* The row has one gold, and it is for the last question. */
    for (size_t i = 1; i < count; i++)
        intake->drafts.at[intake->drafts.count - 1 - i]->item.gold = NULL;
    return count || fail(error, "expected a message whose `role` is `assistant`");
}
