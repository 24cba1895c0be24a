#include "sessions/import/linker.h"

#include "search/base/hash.h"
#include "search/core/tree.h"
#include "sessions/import/steps.h"
#include "sessions/import/value.h"

#include <string.h>

/* Each sample becomes an event, so a short line must not be able to claim billions. */
enum { MOST_SAMPLES = 1000 };

typedef struct Link {
    char *name;
    Graft node; /* all that is known of it; the text leaves with the first graft */
    long line;
    uint32_t parent, depth;
    uint32_t first_waiting, last_waiting, next_waiting; /* children that came before it */
    bool defined, placed, changed;                      /* a link is made when first mentioned */
} Link;

static Link *link_at(const Linker *linker, uint32_t place)
{
    return &linker->links.at[place - 1];
}

static uint32_t mention(Linker *linker, const char *name)
{
    uint64_t key = hash_string(name);
    if (!map_get(&linker->by_name, key)) {
        VEC_PUSH(&linker->links, (Link){.name = alloc_string(name)});
        map_put(&linker->by_name, key, (uint32_t)linker->links.count);
    }
    return map_get(&linker->by_name, key);
}

static void mark_changed(Linker *linker, uint32_t place)
{
    Link *link = link_at(linker, place);
    if (link->placed && !link->changed) {
        link->changed = true;
        VEC_PUSH(&linker->changed, place);
    }
}

static void give_id(Linker *linker, Link *link)
{
    uint64_t key = hash_mix_string(hash_mix_string(link->node.parent, link->name), link->node.text);
    if (!map_get(&linker->ids, key))
        map_put(&linker->ids, key, (uint32_t)linker->ids.count + 1);
    link->node.id = map_get(&linker->ids, key);
}

static bool place_child(Linker *linker, uint32_t place, Error *error)
{
    Link *link = link_at(linker, place);
    const Link *parent = link->parent ? link_at(linker, link->parent) : &(Link){0};
    if (parent->depth == TREE_MAX_DEPTH)
        return fail(error, "node `%s` is deeper than the limit of %d steps", link->name,
                    TREE_MAX_DEPTH);
    link->depth = parent->depth + 1;
    link->node.parent = parent->node.id;
    link->placed = true;
    give_id(linker, link);
    mark_changed(linker, place);
    return true;
}

/* Places all that waited for the links in `changed` from `next` on, and so on down. */
static bool release_waiting(Linker *linker, size_t next, Error *error)
{
    bool ok = true;
    for (; next < linker->changed.count; next++) {
        uint32_t child = link_at(linker, linker->changed.at[next])->first_waiting;
        for (; child; child = link_at(linker, child)->next_waiting)
            ok &= place_child(linker, child, error);
    }
    return ok;
}

static void wait_for(Linker *linker, Link *parent, uint32_t child)
{
    if (parent->last_waiting)
        link_at(linker, parent->last_waiting)->next_waiting = child;
    else
        parent->first_waiting = child;
    parent->last_waiting = child;
}

static bool place_root(Linker *linker, uint32_t place, Error *error)
{
    Link *root = link_at(linker, place);
    if (!linker->problem)
        linker->problem = alloc_string(root->node.text);
    else if (!string_equal(linker->problem, root->node.text))
        return fail(error, "the file has started again with another problem; open it again");
    linker->rooted = root->placed = true;
    mark_changed(linker, place);
    return true;
}

static bool place_new(Linker *linker, uint32_t place, Error *error)
{
    uint32_t parent = link_at(linker, place)->parent;
    if (parent && !link_at(linker, parent)->placed) {
        wait_for(linker, link_at(linker, parent), place);
        return true;
    }
    size_t first = linker->changed.count;
    bool placed =
        linker->rooted ? place_child(linker, place, error) : place_root(linker, place, error);
    return placed && release_waiting(linker, first, error);
}

static void move_string(char **to, char **from)
{
    if (*from) {
        free(*to);
        *to = *from;
        *from = NULL;
    }
}

static void update(Graft *node, Graft *news)
{
    move_string(&node->text, &news->text);
    move_string(&node->answer, &news->answer);
    node->samples = MAX_OF(node->samples, news->samples);
    node->label = news->label ? news->label : node->label;
    node->visits = news->has_visits ? news->visits : node->visits;
    node->value = news->has_value ? news->value : node->value;
    node->score = news->has_score ? news->score : node->score;
    node->has_visits |= news->has_visits;
    node->has_value |= news->has_value;
    node->has_score |= news->has_score;
}

static bool is_too_long(const char *text)
{
    return text && strlen(text) > TEXT_LIMIT;
}

static bool admit(const Link *link, uint32_t parent, const Graft *node, Error *error)
{
    if (is_too_long(node->text) || is_too_long(node->answer))
        return fail(error, "node `%s` is longer than the limit of %d MiB", link->name,
                    TEXT_LIMIT >> 20);
    if (!link->defined && !node->text)
        return fail(error, "expected `text` for the new node `%s`", link->name);
    if (link->defined && parent && parent != link->parent)
        return fail(error, "node `%s` has come before with another parent; expected a new id",
                    link->name);
    return true;
}

bool linker_add(Linker *linker, const char *name, const char *parent, Graft node, long line,
                Error *error)
{
    uint32_t place = mention(linker, name), parent_place = parent ? mention(linker, parent) : 0;
    Link *link = link_at(linker, place);
    bool ok = admit(link, parent_place, &node, error);
    if (ok)
        update(&link->node, &node);
    free(node.text);
    free(node.answer);
    if (!ok)
        return false;
    if (link->defined) {
        mark_changed(linker, place);
        return true;
    }
    link->defined = true;
    link->parent = parent_place;
    link->line = line;
    return place_new(linker, place, error);
}

static Graft read_node(const cJSON *row)
{
    const cJSON *text = value_at(row, "text");
    Graft node = {.text = value_text(text), .answer = value_text(value_at(row, "answer"))};
    if (!node.text && cJSON_IsString(text))
        node.text = alloc_string(EMPTY_STEP);
    int64_t samples;
    if (value_count(value_at(row, "samples"), &samples))
        node.samples = (uint32_t)MIN_OF(samples, MOST_SAMPLES);
    const char *label = json_string(row, "label");
    for (Label known = LABEL_RIGHT; known <= LABEL_WRONG; known++)
        if (string_equal(label, label_names[known]))
            node.label = known;
    node.has_visits = value_count(value_at(row, "visits"), &node.visits);
    node.has_value = value_number(value_first(row, NAMES("value", "q")), &node.value);
    node.has_score = value_number(value_first(row, NAMES("score", "prm")), &node.score);
    return node;
}

bool linker_add_row(Linker *linker, const cJSON *row, long line, Error *error)
{
    const cJSON *above = value_first(row, NAMES("parent", "parent_id"));
    char *name = value_text(value_at(row, "id")), *parent = value_text(above);
    bool none = !linker->rooted && string_equal(parent, "-1"); /* as programs in C write it */
    bool ok = name && (parent || !above || cJSON_IsString(above))
                  ? linker_add(linker, name, none ? NULL : parent, read_node(row), line, error)
                  : fail(error, "expected {\"id\", \"parent\", \"text\"}, with strings or integers "
                                "for ids");
    free(name);
    free(parent);
    return ok;
}

void linker_take(Linker *linker, GraftList *grafts)
{
    VEC_EACH(place, &linker->changed) {
        Link *link = link_at(linker, *place);
        Graft graft = link->node;
        link->node.text = link->node.answer = NULL;
        link->changed = false;
        if (graft.id == GRAFT_ROOT) {
            free(graft.text);
            free(graft.answer);
            graft.text = graft.answer = NULL;
        }
        if (graft.id != GRAFT_ROOT || graft.has_visits || graft.has_value || graft.has_score)
            VEC_PUSH(grafts, graft);
    }
    linker->changed.count = 0;
}

bool linker_check(const Linker *linker, long *line, Error *error)
{
    const Link *stuck = NULL;
    VEC_EACH(link, &linker->links) {
        if (!link->defined || link->placed || !link->parent)
            continue;
        const Link *parent = link_at(linker, link->parent);
        *line = link->line;
        if (!parent->defined)
            return fail(error, "node `%s` has the parent `%s`; expected a node with that id",
                        link->name, parent->name);
        if (parent->placed || !parent->parent)
            return true; /* it was refused, and the reason given, when its turn came */
        stuck = link;
    }
    return !stuck || fail(error,
                          "the parents of node `%s` form a cycle; expected them to lead to "
                          "the root",
                          stuck->name);
}

void linker_restart(Linker *linker)
{
    VEC_EACH(link, &linker->links) {
        free(link->name);
        free(link->node.text);
        free(link->node.answer);
    }
    VEC_FREE(&linker->links);
    VEC_FREE(&linker->changed);
    map_free(&linker->by_name);
    *linker = (Linker){.problem = linker->problem, .ids = linker->ids};
}

void linker_free(Linker *linker)
{
    linker_restart(linker);
    free(linker->problem);
    map_free(&linker->ids);
}
