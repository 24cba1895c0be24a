#include "search/domains/reasoning/moves.h"

#include "search/base/words.h"
#include "search/domains/reasoning/cut.h"
#include "search/llm/chat.h"

#include <string.h>

enum { MOVE_BYTES = 4096 };

/* A sub-question takes two calls, since a small model asked for both gives neither. */
static bool wants_a_question(const Question *question)
{
    return question->action == ACTION_ASK && !question->draft;
}

/* The sub-question that is to be answered. A step that asks one begins with it. */
static void add_subquestion(Text *text, const Question *question)
{
    const char *asked = question->action == ACTION_REANSWER
                            ? tree_node(&question->state->tree, question->parent)->text
                            : question->draft;
    if (asked)
        text_add_bytes(text, asked, strcspn(asked, "?") + (strchr(asked, '?') != NULL));
}

static TemplateId template_for(const Question *question)
{
    switch (question->action) {
    case ACTION_ASK:
        return wants_a_question(question) ? TEMPLATE_ASK : TEMPLATE_ANSWER;
    case ACTION_REANSWER:
        return TEMPLATE_REANSWER;
    default:
        return question->action == ACTION_REPHRASE ? TEMPLATE_REPHRASE : TEMPLATE_RETRIEVE;
    }
}

/* The system message is left out: it calls for a final answer, which would end every move. */
void moves_ask(const Question *question, ChatRequest *request)
{
    const State *state = question->state;
    NodeId last = question->action == ACTION_REANSWER
                      ? tree_node(&state->tree, question->parent)->parent
                      : question->parent;
    Text steps = {0}, asked = {0}, passages = {0}, prompt = {0};
    if (last != NODE_ROOT) {
        text_add(&steps, "Known so far:\n");
        steps_add_numbered(&steps, &state->tree, last);
        text_add(&steps, "\n");
    }
    add_subquestion(&asked, question);
    for (size_t i = 0; question->passages && i < question->passages->count; i++)
        text_addf(&passages, "- %s\n", question->passages->at[i].text);
    template_fill(&prompt, state_template(state, template_for(question)),
                  (Blank[]){{"problem", state_problem(state)},
                            {"steps", text_string(&steps)},
                            {"notes", question->notes},
                            {"question", text_string(&asked)},
                            {"passages", text_string(&passages)},
                            {NULL, NULL}});
    chat_add(request, CHAT_USER, text_string(&prompt));
    text_free(&steps);
    text_free(&asked);
    text_free(&passages);
    text_free(&prompt);
}

/* The first sentence that ends in a question mark, without a label such as "Question 2:". */
static bool find_question(const char *content, Text *found)
{
    const char *end = strchr(content, '?'), *start = end;
    if (!end)
        return false;
    while (start > content && start[-1] != '\n' &&
           !(start - content > 1 && start[-1] == ' ' && strchr(".:!", start[-2])))
        start--;
    start += strspn(start, "*\"- ");
    text_add_bytes(found, start, (size_t)(end + 1 - start));
    return start < end;
}

/* The items lose their numbers, which a model would take for those of steps. A line that only leads
 * up to the list is left out. */
static void add_conditions(Text *found, const char *list)
{
    for (const char *end; *list; list = end + (*end != '\0')) {
        const char *item = list + strspn(list, " \t"), *mark = item + strspn(item, "0123456789");
        end = strchrnul(list, '\n');
        if (*mark && strchr(mark > item ? ".)" : "-*", *mark) && mark[1] == ' ')
            item = mark + 1;
        Text line = {0};
        text_add_bytes(&line, item, (size_t)(end - item));
        text_trim(&line);
        if (line.length && !string_ends(line.data, ":"))
            text_addf(found, "%s%s%s", found->length ? " " : "Given: ", line.data,
                      *end && !strchr(".!?", line.data[line.length - 1]) ? "." : "");
        text_free(&line);
    }
}

/* A list may have blank lines in it, so it is read to the end of the reply. */
static bool find_move(const Question *question, const ChatReply *reply, Text *found)
{
    const char *cursor = text_string(&reply->content);
    if (wants_a_question(question))
        return find_question(cursor, found);
    if (question->action != ACTION_REPHRASE)
        return cut_step(&cursor, CUT_AT_PARAGRAPH, found);
    add_conditions(found, cursor);
    return false;
}

bool moves_heard_enough(const Question *question, const ChatReply *so_far)
{
    Text found = {0};
    bool enough = find_move(question, so_far, &found);
    text_free(&found);
    return enough;
}

bool moves_read(const Question *question, const ChatReply *reply, Step *step, Error *error)
{
    Text found = {0};
    bool whole = find_move(question, reply, &found);
    if (!whole && reply->outcome == CHAT_TRUNCATED)
        cut_to_whole_sentences(&found);
    step->partial = wants_a_question(question);
    bool ok = step->partial ? whole : found.length > 0;
    if (ok) {
        add_subquestion(&step->text, question);
        text_add(&step->text, step->text.length ? " " : "");
        words_add_line(&step->text, found.data, MOVE_BYTES);
        step->key = words_key(step->text.data);
    }
    text_free(&found);
    return ok || fail(error, "the reply held no %s", step->partial ? "question" : "whole sentence");
}
