#include "search/base/words.h"
#include "search/llm/chat.h"
#include "search/prm/grades.h"
#include "search/prm/scorers.h"

#include <string.h>
#include <strings.h>

enum { GRADE_TOKENS = 4, ALTERNATIVES = 10, REASON_BYTES = 600 };

void judge_limit(const State *state, ChatRequest *request)
{
    request->max_tokens = GRADE_TOKENS + (int)state->options.reason_tokens;
    request->think = state->options.judge_think;
    request->alternatives = ALTERNATIVES;
}

/* The memories are never in this prompt: the judge must not be told what to think. */
static void ask(const Domain *domain, const State *state, NodeId id, ChatRequest *request)
{
    const Node *node = tree_node(&state->tree, id);
    Text problem = {0}, steps = {0}, prompt = {0}, numeral = {0};
    domain->describe(state_problem(state), &problem);
    text_addf(&numeral, "%zu", steps_add_numbered(&steps, &state->tree, node->parent) + 1);
    template_fill(&prompt, state_template(state, TEMPLATE_JUDGE),
                  (Blank[]){{"problem", text_string(&problem)},
                            {"steps", text_string(&steps)},
                            {"step", node->text},
                            {"number", text_string(&numeral)},
                            {NULL, NULL}});
    chat_add(request, CHAT_USER, text_string(&prompt));
    judge_limit(state, request);
    text_free(&problem);
    text_free(&steps);
    text_free(&prompt);
    text_free(&numeral);
}

static size_t word_length(const char *at)
{
    size_t length = 0;
    while (is_letter(at[length]))
        length++;
    return length;
}

static const char *skip_markup(const char *at)
{
    return at + strspn(at, " \t\r\n*_#`\"'[(");
}

/* The grade that a word is, or with `partly` that it starts: a label may be several tokens. */
static int grade_of(const char *word, bool partly)
{
    size_t length = word_length(word);
    for (int i = 0; length >= 2 && i < GRADE_BINS; i++)
        if (strncasecmp(word, grade_names[i], length) == 0 && (partly || !grade_names[i][length]))
            return i;
    return -1;
}

/* As when a model echoes the question: "Perfect, Good, Fair, Poor or Bad". */
static bool starts_a_list(const char *label)
{
    const char *next = label + word_length(label);
    size_t joint = string_starts(next, " or ") ? strlen(" or ") : strspn(next, ",/ ");
    return joint > (*next == ' ') && next[joint] != to_lower(next[joint]) &&
           grade_of(next + joint, false) >= 0;
}

/* A label that is set apart as a verdict, as in "Grade: good" or "The step is **Bad**". */
static bool is_verdict(const char *reply, const char *label)
{
    const char *end = label;
    while (end > reply && strchr(" *\"", end[-1]))
        end--;
    if (end - reply >= 3 && (strncasecmp(end - 3, "not", 3) == 0 || string_starts(end - 3, "n't")))
        return false;
    return *label != to_lower(*label) || (end > reply && end[-1] == ':');
}

/* As in "Fair coin assumed", where the word may be no grade at all. */
static bool runs_on(const char *label)
{
    const char *next = label + word_length(label);
    return *next == ' ' && next[1] >= 'a' && next[1] <= 'z' && !string_starts(next, " because");
}

/* The first word, or else the one verdict in the reply: two that differ are none. A first word that
 * runs on counts only if nothing after it disagrees. */
static const char *find_label(const char *reply)
{
    const char *first = skip_markup(reply), *found = NULL;
    bool leads = grade_of(first, false) >= 0 && !starts_a_list(first);
    if (leads && !runs_on(first))
        return first;
    for (const char *at = first + (leads ? word_length(first) : 0); *at;
         at += MAX_OF(word_length(at), 1)) {
        if (grade_of(at, false) < 0 || !is_verdict(reply, at))
            continue;
        if (found && grade_of(found, false) != grade_of(at, false))
            return NULL;
        found = found ? found : at;
    }
    return !found && leads && !strstr(first, " but ") ? first : found;
}

/* The mean grade under the model's own odds, if most of them lie on the labels. */
static bool expect(const ChatReply *reply, double *value)
{
    double mass = 0, sum = 0;
    VEC_EACH(alternative, &reply->alternatives) {
        int grade = grade_of(skip_markup(alternative->token), true);
        if (grade < 0)
            continue;
        mass += alternative->probability;
        sum += alternative->probability * grade_value((StepGrade)grade);
    }
    if (!(mass >= 0.5 && mass < 2))
        return false;
    *value = sum / mass;
    return true;
}

static bool read_grade(const ChatReply *reply, Opinion *opinion, Error *error)
{
    const char *content = text_string(&reply->content), *label = find_label(content);
    if (!label) {
        words_add_line(&opinion->reason, content, REASON_BYTES / 4);
        if (!opinion->reason.length && reply->reasoning.length)
            return fail(error,
                        "the model thought and gave no grade; `set judge-think on` gives it room");
        return fail(error, "the reply has no grade from Perfect to Bad: \"%s\"",
                    text_string(&opinion->reason));
    }
    double value = grade_value((StepGrade)grade_of(label, false));
    bool leads = label == skip_markup(content);
    if (leads)
        expect(reply, &value);
    opinion->value = score_from_real(value);

    const char *rest = label + word_length(label);
    rest += strspn(rest, " \t\r\n*_`\"'])-.,:;!");
    words_add_line(&opinion->reason, leads || *rest ? rest : content, REASON_BYTES);
    if (opinion->reason.length && reply->outcome == CHAT_TRUNCATED)
        text_add(&opinion->reason, "...");
    return true;
}

const Scorer judge_scorer = {
    .name = "judge",
    .help = "a chat model grades the step Perfect, Good, Fair, Poor or Bad: 0.9 down to 0.1",
    .suits = IN_ANY,
    .seat = ROLE_SCORER,
    .ask = ask,
    .read = read_grade,
};
