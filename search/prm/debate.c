/* A judge tends to side with whoever spoke last, or first. So it rules twice, on the same two
 * arguments in both orders, and the step earns the lesser grade. */
#include "search/base/words.h"
#include "search/llm/chat.h"
#include "search/prm/scorers.h"

enum { PART_FOR, PART_AGAINST, PART_RULING, PART_SECOND_RULING, PART_COUNT };
enum { ARGUMENT_TOKENS = 80, ARGUMENT_BYTES = 600 };

static const char *const parts[] = {"for", "against", "ruling", "second ruling", NULL};

/* What has been said of a step so far. The debate is over once a part has failed. */
typedef struct {
    const Note *said[PART_COUNT];
    int next;
    const Note *failure;
} Hearing;

static Hearing hearing_of(const Tree *tree, NodeId id)
{
    Hearing hearing = {0};
    for (const Note *note = note_last(tree, tree_node(tree, id)); note;
         note = note_previous(tree, note)) {
        int part = string_index(parts, note->source);
        if (part >= 0)
            hearing.said[part] = note;
        if (part >= 0 && note->type == NOTE_ERROR)
            hearing.failure = note;
    }
    while (hearing.next < PART_COUNT && hearing.said[hearing.next])
        hearing.next++;
    return hearing;
}

static NodeId wants(const State *state, NodeId id)
{
    Hearing hearing = hearing_of(&state->tree, id);
    return hearing.failure || hearing.next == PART_COUNT ? NODE_NONE : id;
}

static const char *part(const State *state, NodeId id)
{
    return parts[MIN_OF(hearing_of(&state->tree, id).next, PART_SECOND_RULING)];
}

static void add_arguments(Text *text, const Hearing *hearing)
{
    for (int turn = 0; turn < 2; turn++) {
        int side = turn ^ (hearing->next == PART_SECOND_RULING);
        const char *argument = hearing->said[side]->reason;
        text_addf(text, "%s: %s\n", side == PART_FOR ? "For it" : "Against it",
                  argument ? argument : "");
    }
}

static void ask(const Domain *domain, const State *state, NodeId id, ChatRequest *request)
{
    const Node *node = tree_node(&state->tree, id);
    Hearing hearing = hearing_of(&state->tree, id);
    bool ruling = hearing.next >= PART_RULING;
    Text arguments = {0}, prompt = {0};
    if (ruling)
        add_arguments(&arguments, &hearing);
    domain_add_prompt(&prompt, domain, state, ruling ? TEMPLATE_RULING : TEMPLATE_ARGUE,
                      node->parent,
                      (Blank[]){{"step", node->text},
                                {"side", hearing.next == PART_FOR ? "right" : "wrong"},
                                {"arguments", text_string(&arguments)},
                                {NULL, NULL}});
    chat_add(request, CHAT_USER, text_string(&prompt));
    request->think = state->options.judge_think;
    request->max_tokens = ARGUMENT_TOKENS;
    if (ruling)
        judge_limit(state, request);
    text_free(&arguments);
    text_free(&prompt);
}

static bool hear(const char *said, const ChatReply *reply, Opinion *opinion, Error *error)
{
    if (string_index(parts, said) >= PART_RULING)
        return judge_scorer.read(reply, opinion, error);
    words_add_line(&opinion->reason, text_string(&reply->content), ARGUMENT_BYTES);
    return opinion->reason.length || fail(error, "the reply was empty");
}

static bool conclude(const Domain *domain, const State *state, NodeId id, Opinion *opinion,
                     Error *error)
{
    Hearing hearing = hearing_of(&state->tree, id);
    const Note *first = hearing.said[PART_RULING], *second = hearing.said[PART_SECOND_RULING];
    if (hearing.failure || !first || !second)
        return fail(error, "the debate broke off: %s",
                    hearing.failure ? hearing.failure->reason : "it has no ruling");
    const Note *lesser = second->value < first->value ? second : first;
    opinion->value = lesser->value;
    text_add(&opinion->reason, lesser->reason ? lesser->reason : "");
    return true;
}

const Scorer debate_scorer = {
    .name = "debate",
    .help = "one argument for the step, one against, and the lesser of two rulings on them",
    .suits = IN_ANY,
    .seat = ROLE_SCORER,
    .ask = ask,
    .wants = wants,
    .part = part,
    .hear = hear,
    .conclude = conclude,
};
