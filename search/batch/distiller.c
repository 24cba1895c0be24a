#include "search/batch/distiller.h"

#include "search/base/hash.h"
#include "search/cards/distil.h"
#include "search/cards/match.h"
#include "search/engine/engine.h"

#include <string.h>

enum { MOST_SHOWN = 4, TRIES = 2, POLL_MS = 100 };

/* A card that quotes nothing stands for itself. The strings are the card's. */
static Quote chief_quote(const Card *card)
{
    return card->evidence.count ? card->evidence.at[0]
                                : (Quote){card->problem, (char *)card_example(card)};
}

static uint64_t quote_key(Kind kind, Quote quote)
{
    return hash_mix(hash_mix(problem_key(quote.problem), words_key(quote.step)), kind);
}

void distiller_note_lesson(Map *taught, const Card *lesson)
{
    VEC_EACH(quote, &lesson->evidence)
        map_put(taught, quote_key(lesson->kind, *quote), 1);
}

bool distiller_has_taught(const Map *taught, const Kindred *group)
{
    VEC_EACH(card, &group->cards)
        if (map_get(taught, quote_key((*card)->kind, chief_quote(*card))))
            return true;
    return false;
}

/* A fallacy's lesson is its reason, unless there was none and it is only the step, perhaps cut. */
static Instance instance_of(const Card *card)
{
    Quote quote = chief_quote(card);
    Text step = {0};
    words_add_line(&step, quote.step, TEXT_LIMIT);
    size_t length = strlen(card->text) - (string_ends(card->text, "...") ? strlen("...") : 0);
    bool echoes = strncmp(card->text, text_string(&step), length) == 0;
    text_free(&step);
    return (Instance){card->problem, quote.step,
                      card->kind == KIND_FALLACY && !echoes ? card->text : NULL};
}

/* One call, or the meeting before the first. */
typedef struct {
    Distiller *distiller;
    const InstanceList *instances; /* NULL for the meeting */
    Text *lesson;
    Error *error;
    bool done;
    Distilling result;
} Asking;

static bool on_grew(void *context, const ChatReply *so_far)
{
    return !distil_is_heard(so_far);
}

static void on_spent(void *context, const ChatReply *reply)
{
    Distiller *distiller = ((Asking *)context)->distiller;
    distiller->prompt_tokens += reply->prompt_tokens;
    distiller->completion_tokens += reply->completion_tokens;
}

static void on_done(void *context, const ChatReply *reply)
{
    Asking *asking = context;
    on_spent(asking, reply);
    asking->done = true;
    if (reply->outcome == CHAT_FAILED || reply->outcome == CHAT_REFUSED) {
        *asking->error = reply->error;
        asking->result = reply->outcome == CHAT_FAILED ? DISTIL_FAILED : DISTIL_REFUSED;
    } else if (!asking->instances ||
               distil_read(reply, asking->instances, asking->lesson, asking->error)) {
        asking->result = DISTILLED;
    } else {
        asking->result = DISTIL_REFUSED;
    }
}

static Distilling ask(Asking asking, const ChatRequest *request)
{
    static const ChatListener listener = {.grew = on_grew, .retrying = on_spent, .done = on_done};
    Distiller *distiller = asking.distiller;
    Client *client = distiller->client;
    ClientLimits limits = engine_client_limits(distiller->options);
    Transfer *transfer =
        request ? client_send(client, distiller->endpoint, request, &limits, &listener, &asking)
                : client_meet(client, distiller->endpoint, &limits, &listener, &asking);
    distiller->calls += request != NULL;
    while (!asking.done && distiller->proceed(distiller->context))
        client_poll(client, POLL_MS);
    if (asking.done)
        return asking.result;
    client_cancel(transfer);
    return DISTIL_STOPPED;
}

/* The model sees a few steps, each of another problem; its lesson may name nothing from any. The
 * first try takes the likeliest words, so the second needs some warmth for its seed to tell. */
static Distilling ask_for_lesson(Distiller *distiller, const Kindred *group, Text *lesson,
                                 Error *error)
{
    const Options *options = distiller->options;
    InstanceList instances = {0};
    VEC_EACH(card, &group->cards)
        VEC_PUSH(&instances, instance_of(*card));
    InstanceList shown = {instances.at, MIN_OF(group->problems, MOST_SHOWN)};
    ChatRequest request = {.seed = (uint32_t)options->seed, .think = options->judge_think};
    distil_ask(template_table[distil_template(group->cards.at[0]->kind)].text, &shown, &request);
    request.max_tokens += request.think ? (int)options->think_tokens : 0;

    int context = options->context ? (int)options->context : endpoint_context(distiller->endpoint);
    bool fits = chat_fit_context(&request, context, error);
    Distilling result = DISTIL_REFUSED;
    for (int tries = 0; fits && tries < TRIES && result == DISTIL_REFUSED; tries++) {
        text_clear(lesson);
        result = ask((Asking){distiller, &instances, lesson, error}, &request);
        request.seed++;
        request.temperature = options->temperature;
    }
    chat_request_free(&request);
    VEC_FREE(&instances);
    return result;
}

static Card make_card(const Kindred *group, Text *text)
{
    Card lesson = {.origin = ORIGIN_REFLECTION,
                   .kind = group->cards.at[0]->kind,
                   .status = STATUS_CANDIDATE,
                   .text = text_take(text),
                   .scope = alloc_string(SCOPE_ALL),
                   .cue = true,
                   .record.seen = group->seen};
    VEC_EACH(card, &group->cards) {
        Quote quote = chief_quote(*card);
        card_quote(&lesson, &quote);
    }
    return lesson;
}

Distilling distiller_run(Distiller *distiller, const Kindred *group, Card *lesson, Error *error)
{
    if (!endpoint_is_met(distiller->endpoint)) {
        Distilling meeting = ask((Asking){distiller, .error = error}, NULL);
        if (meeting != DISTILLED)
            return meeting;
    }
    Text text = {0};
    Distilling result = ask_for_lesson(distiller, group, &text, error);
    if (result == DISTILLED)
        *lesson = make_card(group, &text);
    text_free(&text);
    return result;
}
