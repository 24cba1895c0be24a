#include "search/batch/kindred.h"

#include "search/base/hash.h"
#include "search/base/map.h"
#include "search/cards/match.h"

/* A card is compared with each group's first alone, so that no chain of likenesses can drift. */
typedef struct {
    KindredList groups;
    VEC(WordSet) words; /* of each group's first card */
    Map places;         /* from a group in the bank to a place here, from 1 */
} Sorting;

static uint32_t find_likest(const Sorting *sorting, Kind kind, const WordSet *words)
{
    uint32_t place = 0;
    double highest = 0;
    for (uint32_t i = 0; i < sorting->groups.count; i++) {
        if (sorting->groups.at[i].cards.at[0]->kind != kind)
            continue;
        double likeness = words_likeness(words, &sorting->words.at[i]);
        if (likeness >= ALIKE && likeness > highest) {
            place = i + 1;
            highest = likeness;
        }
    }
    return place;
}

static void sort_card(Sorting *sorting, const Card *card)
{
    WordSet words = {0};
    char *plain = words_without_numbers(card->text);
    words_collect(&words, plain);
    free(plain);
    uint64_t key = hash_mix(hash_mix(0, (uint64_t)card->group), card->kind);
    uint32_t place = card->group ? map_get(&sorting->places, key) : 0;
    if (place || (place = find_likest(sorting, card->kind, &words))) {
        VEC_FREE(&words);
    } else {
        VEC_PUSH(&sorting->groups, (Kindred){0});
        VEC_PUSH(&sorting->words, words);
        place = (uint32_t)sorting->groups.count;
    }
    map_put(&sorting->places, key, place);
    Kindred *group = &sorting->groups.at[place - 1];
    VEC_PUSH(&group->cards, card);
    group->seen += MAX_OF(card->record.seen, 1);
}

/* Counts the problems, and moves the first card of each to the front. */
static void gather_problems(Kindred *group)
{
    Map met = {0};
    VEC_EACH(member, &group->cards) {
        const Card *card = *member;
        uint64_t problem = problem_key(card->problem);
        if (map_get(&met, problem))
            continue;
        map_put(&met, problem, 1);
        *member = group->cards.at[group->problems];
        group->cards.at[group->problems++] = card;
    }
    map_free(&met);
}

static int compare_groups(const void *first, const void *second)
{
    const Kindred *a = first, *b = second;
    if (a->seen != b->seen)
        return a->seen > b->seen ? -1 : 1;
    return (a->cards.at[0] > b->cards.at[0]) - (a->cards.at[0] < b->cards.at[0]);
}

KindredList kindred_find(const CardList *cards)
{
    Sorting sorting = {0};
    KindredList wide = {0};
    VEC_EACH(card, cards)
        sort_card(&sorting, card);
    VEC_EACH(group, &sorting.groups) {
        gather_problems(group);
        if (group->problems > 1)
            VEC_PUSH(&wide, *group);
        else
            VEC_FREE(&group->cards);
    }
    if (wide.at)
        qsort(wide.at, wide.count, sizeof *wide.at, compare_groups);
    VEC_EACH(words, &sorting.words)
        VEC_FREE(words);
    VEC_FREE(&sorting.words);
    VEC_FREE(&sorting.groups);
    map_free(&sorting.places);
    return wide;
}

void kindred_free(KindredList *groups)
{
    VEC_EACH(group, groups)
        VEC_FREE(&group->cards);
    VEC_FREE(groups);
}
