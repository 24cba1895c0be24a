/* Training examples, each a line of JSON in one of TRL's conversational forms.
 *
 * Whole problems are held out for validation, one in five, by a hash of their text. So a problem
 * keeps its side in every form and as more trees are added, unless that would leave a side empty.
 */
#pragma once

#include "search/base/json.h"
#include "search/base/map.h"
#include "search/train/labels.h"

typedef enum { AIM_PRM, AIM_POLICY, AIM_COUNT } Aim;

/* Each is also a stage of training. An aim has two, in this order. */
typedef enum { FORM_SDPO, FORM_CLASSES, FORM_SFT, FORM_CONTRASTS, FORM_COUNT } Form;

typedef enum { SPLIT_TRAIN, SPLIT_VALIDATION, SPLIT_BOTH } Split;

/* Each list ends with NULL. */
extern const char *const aim_names[], *const form_names[], *const split_names[];

static inline Aim form_aim(Form form)
{
    return form < FORM_SFT ? AIM_PRM : AIM_POLICY;
}

static inline bool form_has_pairs(Form form)
{
    return form == FORM_SDPO || form == FORM_CONTRASTS;
}

typedef struct {
    char *json;
    uint64_t key, problem;
    bool by_user;   /* it rests on the user's word */
    uint64_t rival; /* of a pair: the key that it would have the other way round */
} Example;

/* Set `aim` and `pairing`, and leave the rest zero. */
typedef struct {
    Aim aim;
    Pairing pairing;
    VEC(Example) examples[FORM_COUNT];
    Map places[FORM_COUNT]; /* by key, from 1 */
    Map problem_set;
    VEC(uint64_t) problems; /* those with an example */
    size_t trees,
        ungraded; /* all that were added; those that nothing could tell right from wrong */
} Dataset;

/* Adds the examples that a tree gives for the aim; those for the policy never depend on its gold
 * answer. `source` is noted in each. */
void dataset_add(Dataset *dataset, const State *state, const Domain *domain, const char *source);

/* For dataset_add(). Takes `row`. Of two with one key the first stays, and of rivals both, unless
 * only one is the user's. */
void dataset_put(Dataset *dataset, Form form, cJSON *row, Example example);

/* Says why there is no example of a form. */
bool dataset_explain_lack(const Dataset *dataset, Form form, Error *error);

size_t dataset_count(const Dataset *dataset, Form form, Split split);

/* Keeps `most` of a side, drawn by the seed; the user's own are kept first. */
void dataset_thin(Dataset *dataset, Form form, Split split, size_t most, uint64_t seed);

void dataset_write(const Dataset *dataset, Form form, Split split, Text *lines);

void dataset_free(Dataset *dataset);
