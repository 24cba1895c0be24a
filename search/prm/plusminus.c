/* RLHFlow's reward models. Each step is a turn of a chat, to which the model replies + or -. */
#include "search/base/words.h"
#include "search/llm/chat.h"
#include "search/prm/scorers.h"

enum { ALTERNATIVES = 20, QUOTE_BYTES = 40 };

/* As in training, every earlier reply is +, whatever that step scored. */
static void ask(const Domain *domain, const State *state, NodeId id, ChatRequest *request)
{
    Text turn = {0};
    NodeList path = {0};
    domain->describe(state_problem(state), &turn);
    text_add_char(&turn, ' ');
    tree_path(&state->tree, id, &path);
    for (size_t i = 1; i < path.count; i++) {
        if (i > 1)
            chat_add(request, CHAT_ASSISTANT, "+");
        text_add(&turn, tree_node(&state->tree, path.at[i])->text);
        chat_add(request, CHAT_USER, text_string(&turn));
        text_clear(&turn);
    }
    request->max_tokens = 1;
    request->alternatives = ALTERNATIVES;
    text_free(&turn);
    VEC_FREE(&path);
}

static bool is_sign(const char *token, char sign)
{
    token = string_skip_space(token);
    return *token == sign && !*string_skip_space(token + 1);
}

static double odds_of(const ChatReply *reply, char sign)
{
    double sum = 0;
    VEC_EACH(alternative, &reply->alternatives)
        sum += is_sign(alternative->token, sign) ? alternative->probability : 0;
    return sum;
}

static bool read_sign(const ChatReply *reply, Opinion *opinion, Error *error)
{
    const char *said = text_string(&reply->content);
    double plus = odds_of(reply, '+'), minus = odds_of(reply, '-');
    /* A sign that missed the list counts as 0, which is only fair if the other is likely. */
    if ((plus > 0 && minus > 0) || plus + minus >= 0.5) {
        opinion->value = score_from_real(plus / (plus + minus));
    } else if (is_sign(said, '+') || is_sign(said, '-')) {
        opinion->value = is_sign(said, '+') ? SCORE_ONE : 0;
    } else {
        words_add_line(&opinion->reason, said, QUOTE_BYTES);
        return fail(error, "the reply is \"%s\", not + or -; the model must be trained for this",
                    text_string(&opinion->reason));
    }
    return true;
}

const Scorer plusminus_scorer = {
    .name = "plusminus",
    .help = "a reward model that replies + or - to each step, as RLHFlow's do: the odds of +",
    .probability = true,
    .suits = IN_ANY,
    .seat = SEAT_PLUSMINUS,
    .ask = ask,
    .read = read_sign,
};
