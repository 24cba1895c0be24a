#include "search/cards/match.h"

#include "search/base/clock.h"
#include "search/base/hash.h"

#include <string.h>
#include <strings.h>

enum { SCAN_MS = 3000 };

/* What each sort of key starts from. Banks store the keys, so these are fixed. */
enum { KEY_PATTERN = 1, KEY_STEP = 2, KEY_TEXT = 3, KEY_STATE = 4 };

bool card_is_in_reach(const Card *card, const Reach *reach)
{
    if (card->doubt == DOUBT_RIVAL || (card->status != STATUS_CONFIRMED &&
                                       !(reach->candidates && card->status == STATUS_CANDIDATE)))
        return false;
    if (string_equal(card->scope, SCOPE_PROBLEM))
        return problem_key(card->problem) == problem_key(reach->problem);
    if (!string_starts(card->scope, SCOPE_TAG))
        return true;
    for (const char *const *tag = reach->tags; tag && *tag; tag++)
        if (strcasecmp(*tag, card->scope + strlen(SCOPE_TAG)) == 0)
            return true;
    return false;
}

uint64_t probe_key_after(uint64_t before, const char *step)
{
    return hash_mix(hash_mix(KEY_STEP, before), words_key(step));
}

/* All but the keys of the problem and of the steps before. */
static Probe probe_alone(const State *state, const Domain *domain, NodeId id)
{
    const Node *node = tree_node(&state->tree, id);
    Probe probe = {node->text, .state = domain && domain->exact ? node->key : 0};
    if (domain && domain->patterns)
        probe.patterns = domain->patterns(state, id);
    return probe;
}

Probe probe_of(const State *state, const Domain *domain, NodeId id)
{
    Probe probe = probe_alone(state, domain, id);
    NodeList path = {0};
    probe.problem = problem_key(state_problem(state));
    tree_path(&state->tree, id, &path);
    for (size_t i = 1; i + 1 < path.count; i++)
        probe.after = probe_key_after(probe.after, tree_node(&state->tree, path.at[i])->text);
    VEC_FREE(&path);
    return probe;
}

static uint64_t key_of(uint64_t sort, uint64_t problem, uint64_t what)
{
    return hash_mix(hash_mix(hash_mix(0, sort), problem), what);
}

size_t probe_keys(const Probe *probe, uint64_t keys[PROBE_MOST_KEYS])
{
    size_t count = 0;
    keys[count++] = key_of(KEY_STEP, probe->problem, probe_key_after(probe->after, probe->text));
    keys[count++] = key_of(KEY_TEXT, probe->problem, words_key(probe->text));
    if (probe->state)
        keys[count++] = key_of(KEY_STATE, probe->problem, probe->state);
    for (size_t i = 0; i < probe->patterns.count; i++)
        keys[count++] = key_of(KEY_PATTERN, 0, probe->patterns.keys[i]);
    return count;
}

uint64_t card_exact_key(const Card *card)
{
    switch (card->matcher) {
    case MATCHER_PATTERN:
        return key_of(KEY_PATTERN, 0, card->key);
    case MATCHER_STEP:
        return key_of(KEY_STEP, problem_key(card->problem),
                      probe_key_after(card->key, card_get(card, "match")));
    case MATCHER_ANYWHERE:
        return card->match ? key_of(KEY_TEXT, problem_key(card->problem), words_key(card->match))
                           : key_of(KEY_STATE, problem_key(card->problem), card->key);
    default:
        return 0;
    }
}

/* "= 26" must miss "= 260" and "= 26.5", and "3 * 4" must miss "1.3 * 4". */
static void add_phrase(Text *source, const char *phrase)
{
    char last = 0;
    for (const char *at = phrase; *(at = string_skip_space(at)); last = *at++) {
        bool wordy = is_wordy(*at), joined = is_wordy(last);
        if (!last)
            text_add(source, is_digit(*at) ? "(?<!\\d)(?<!\\d[.,])" : is_letter(*at) ? "\\b" : "");
        else if (wordy && joined)
            text_add(source, is_space(at[-1]) ? "\\s+" : "");
        else if (is_space(at[-1]) ||
                 !(strchr(".,", wordy ? last : *at) && (is_digit(last) || is_digit(*at))))
            text_add(source, "\\s*");
        text_addf(source, wordy ? "%c" : "\\%c", *at);
    }
    text_add(source, is_digit(last) ? "(?![.,]?\\d)" : is_letter(last) ? "\\b" : "");
}

Pattern *rule_compile(Matcher matcher, const char *match, Error *error)
{
    if (matcher == MATCHER_REGEX)
        return pattern_compile(match, error);
    Text source = {0};
    add_phrase(&source, match);
    Pattern *pattern = source.length ? pattern_compile(source.data, error) : NULL;
    if (!pattern)
        fail(error, "the phrase is %s", source.length ? "too long" : "empty");
    text_free(&source);
    return pattern;
}

bool sought_make(Sought *sought, const Card *card, Error *error)
{
    *sought = (Sought){card_exact_key(card)};
    if (card->matcher == MATCHER_LIKENESS)
        words_collect(&sought->example, card_example(card));
    if (card->matcher != MATCHER_PHRASE && card->matcher != MATCHER_REGEX)
        return true;
    return (sought->pattern = rule_compile(card->matcher, card_get(card, "match"), error)) != NULL;
}

PatternResult sought_match(Sought *sought, const Probe *probe)
{
    uint64_t keys[PROBE_MOST_KEYS];
    if (sought->pattern)
        return pattern_match(sought->pattern, probe->text);
    for (size_t i = sought->key ? probe_keys(probe, keys) : 0; i--;)
        if (keys[i] == sought->key)
            return PATTERN_MATCHES;
    if (!sought->example.count)
        return PATTERN_MISSES;
    words_collect(&sought->step, probe->text);
    return words_likeness(&sought->example, &sought->step) >= ALIKE ? PATTERN_MATCHES
                                                                    : PATTERN_MISSES;
}

void sought_free(Sought *sought)
{
    VEC_FREE(&sought->example);
    VEC_FREE(&sought->step);
    pattern_free(sought->pattern);
}

bool card_hits(const Card *card, const State *state, const Domain *domain, NodeList *hits,
               Error *error)
{
    const Tree *tree = &state->tree;
    Sought sought;
    bool ok = sought_make(&sought, card, error);
    bool of_a_puzzle = card->matcher == MATCHER_PATTERN || card->matcher == MATCHER_ANYWHERE;
    uint64_t problem = problem_key(state_problem(state));
    uint64_t *through = alloc_zeroed(tree->nodes.count, sizeof *through);
    int64_t deadline = clock_ms() + SCAN_MS;
    size_t before = hits->count;

    /* Parents come first, so the key of the steps before a node follows from its parent's. */
    for (NodeId id = 1; ok && card->matcher && id < tree->nodes.count; id++) {
        Probe probe = probe_alone(state, of_a_puzzle ? domain : NULL, id);
        probe.problem = problem;
        probe.after = through[tree_node(tree, id)->parent];
        through[id] = card->matcher == MATCHER_STEP ? probe_key_after(probe.after, probe.text) : 0;
        PatternResult result = sought_match(&sought, &probe);
        if (result == PATTERN_MATCHES)
            VEC_PUSH(hits, id);
        if (result == PATTERN_GAVE_UP || (sought.pattern && clock_ms() > deadline))
            ok = fail(error, "that regular expression takes too long, at #%u; write a simpler one",
                      id);
    }
    hits->count = ok ? hits->count : before;
    free(through);
    sought_free(&sought);
    return ok;
}
