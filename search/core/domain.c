#include "search/core/domain.h"

void step_free(Step *step)
{
    text_free(&step->text);
    text_free(&step->answer);
    text_free(&step->flaw);
}

size_t steps_add_numbered(Text *text, const Tree *tree, NodeId id)
{
    NodeList path = {0};
    tree_solution(tree, id, &path);
    for (size_t i = 1; i < path.count; i++)
        text_addf(text, "Step %zu: %s\n", i, tree_node(tree, path.at[i])->text);
    size_t count = path.count - 1;
    VEC_FREE(&path);
    return count;
}

void domain_add_prompt(Text *prompt, const Domain *domain, const State *state, TemplateId template,
                       NodeId last, const Blank *others)
{
    Text problem = {0}, steps = {0};
    VEC(Blank) blanks = {0};
    domain->describe(state_problem(state), &problem);
    steps_add_numbered(&steps, &state->tree, last);
    VEC_PUSH(&blanks, (Blank){"problem", text_string(&problem)});
    VEC_PUSH(&blanks, (Blank){"steps", text_string(&steps)});
    for (; others && others->name; others++)
        VEC_PUSH(&blanks, *others);
    VEC_PUSH(&blanks, (Blank){NULL, NULL});
    template_fill(prompt, state_template(state, template), blanks.at);
    VEC_FREE(&blanks);
    text_free(&problem);
    text_free(&steps);
}

double patterns_logit(const State *state, const Patterns *patterns)
{
    double logit = 0;
    for (size_t i = 0; state->options.prior > 0 && i < patterns->count; i++)
        logit += annex_weight(&state->annex, patterns->keys[i]);
    return logit;
}

NodeId domain_answer_class(const Domain *domain, const Tree *tree, const char *answer)
{
    size_t classes = 0;
    for (size_t i = 0; answer && i < tree->answers.count; i++) {
        NodeId id = tree->answers.at[i];
        const Node *node = tree_node(tree, id);
        if (node->class == id &&
            (classes++ < MOST_WEIGHED_ANSWERS ? domain->same_answer : string_equal)(node->answer,
                                                                                    answer))
            return id;
    }
    return 0;
}
