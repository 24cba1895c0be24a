#include "search/core/domain.h"

void step_free(Step *step)
{
    text_free(&step->text);
    text_free(&step->answer);
    text_free(&step->flaw);
}

void steps_add_numbered(Text *text, const Tree *tree, NodeId id)
{
    NodeList path = {0};
    tree_path(tree, id, &path);
    for (size_t i = 1; i < path.count; i++)
        text_addf(text, "Step %zu: %s\n", i, tree_node(tree, path.at[i])->text);
    VEC_FREE(&path);
}

NodeId domain_answer_class(const Domain *domain, const Tree *tree, const char *answer)
{
    VEC_EACH(id, &tree->answers) {
        const Node *node = tree_node(tree, *id);
        if (answer && node->class == *id && domain->same_answer(node->answer, answer))
            return *id;
    }
    return 0;
}
