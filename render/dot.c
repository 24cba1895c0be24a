#include "render/dot.h"

#include "render/pieces.h"
#include "search/base/utf8.h"

#include <math.h>

/* Graphviz refuses a string of 16 KiB, and a character can take five bytes. */
enum { LABEL_COLUMNS = 44, LABEL_LINES = 48 };

static const char preamble[] =
    "digraph search {\n"
    "    graph [rankdir=LR, nodesep=0.15, ranksep=0.6];\n"
    "    node [shape=box, style=\"rounded,filled\", fillcolor=white, color=gray45,\n"
    "          fontname=Helvetica, fontsize=11, margin=\"0.15,0.08\"];\n"
    "    edge [color=gray45, arrowsize=0.6, tailport=e, headport=w];\n";

/* Graphviz reads both backslash escapes and entities in a label, and may write it out as XML. */
static void add_escaped(Text *text, uint32_t character)
{
    if (character == '"' || character == '\\')
        text_add_char(text, '\\');
    if (character == '&')
        text_add(text, "&amp;");
    else
        utf8_add(text, character == 0xFFFE || character == 0xFFFF ? UTF8_REPLACEMENT : character);
}

/* Where the line that begins at `start` ends: at a newline, or at the last space that fits. */
static size_t line_end(const Page *page, size_t start)
{
    size_t end = start, space = start;
    for (; end < page->glyphs.count && page->glyphs.at[end].character != '\n'; end++) {
        if (page->glyphs.at[end].character == ' ')
            space = end;
        if (end - start == LABEL_COLUMNS)
            return space > start ? space : end;
    }
    return end;
}

static void add_wrapped(Text *text, const Page *page)
{
    size_t at = 0, count = page->glyphs.count;
    for (int line = 0; at < count && line < LABEL_LINES; line++) {
        for (size_t end = line_end(page, at); at < end; at++)
            add_escaped(text, page->glyphs.at[at].character);
        text_add(text, "\\l");
        uint32_t next = at < count ? page->glyphs.at[at].character : 0;
        at += next == ' ' || next == '\n';
    }
    if (at < count)
        text_add(text, "...\\l");
}

static void add_figure(Text *text, const char *name, int decimals, double figure)
{
    if (isnan(figure))
        text_addf(text, "   %s -", name);
    else
        text_addf(text, "   %s %.*f", name, decimals, figure);
}

static void add_heading(Text *text, const State *state, NodeId id)
{
    const Node *node = tree_node(&state->tree, id);
    Figures figures = node_figures(&state->tree, node);
    char mark = node_mark(state, node).sign;
    text_addf(text, mark == ' ' ? "#%u" : "#%u %c", id, mark);
    add_figure(text, "N", 0, figures.visits);
    add_figure(text, "Q", 2, figures.value);
    if (id != NODE_ROOT)
        add_figure(text, "PRM", 2, figures.score);
    text_add(text, "\\l");
}

/* What the colours say, in words. */
static void add_remarks(Page *page, const State *state, NodeId id)
{
    const Node *node = tree_node(&state->tree, id);
    if (id == NODE_ROOT && state->gold)
        page_addf(page, STYLE_PLAIN, "[gold: %s]\n", state->gold);
    if (node->answer)
        page_addf(page, STYLE_PLAIN, "[answer: %s]\n", node->answer);
    if (node->prunes)
        page_addf(page, STYLE_PLAIN, "[%s]\n", node_closure(node));
    if (node->author == AUTHOR_USER)
        page_add(page, STYLE_PLAIN, "[added by you]\n");
    if (node->label != LABEL_NONE)
        page_addf(page, STYLE_PLAIN, "[labelled %s]\n", label_names[node->label]);
}

static void add_label(Text *text, const State *state, NodeId id)
{
    Page page = {0};
    add_heading(text, state, id);
    page_add_node_text(&page, STYLE_PLAIN, state, id, true, false);
    add_wrapped(text, &page);
    page_clear(&page);
    add_remarks(&page, state, id);
    add_wrapped(text, &page);
    page_free(&page);
}

static void add_node(Text *text, const State *state, NodeId id, bool best)
{
    const Node *node = tree_node(&state->tree, id);
    bool pruned = tree_inherited_prunes(&state->tree, id) != 0;
    const char *line = pruned ? "color=gray65, style=dashed"
                       : best ? "color=\"#1a7f37\", penwidth=2.5"
                              : NULL;

    text_addf(text, "    n%u [label=\"", id);
    add_label(text, state, id);
    text_add_char(text, '"');
    if (line)
        text_addf(text, ", %s", line);
    if (pruned)
        text_add(text, ", fontcolor=gray45");
    else if (node_mark(state, node).style == STYLE_BAD || node->label == LABEL_WRONG)
        text_add(text, ", fillcolor=\"#ffebe9\"");
    else if (node->answer)
        text_add(text, ", fillcolor=\"#ddf4ff\"");
    text_add(text, "];\n");

    if (id == NODE_ROOT)
        return;
    text_addf(text, "    n%u -> n%u", node->parent, id);
    if (line)
        text_addf(text, " [%s]", line);
    text_add(text, ";\n");
}

void dot_write(Text *text, const State *state)
{
    NodeId best = best_line_end(state);
    text_add(text, preamble);
    for (NodeId id = 0; id < state->tree.nodes.count; id++)
        add_node(text, state, id, tree_is_within(&state->tree, best, id));
    text_add(text, "}\n");
}
