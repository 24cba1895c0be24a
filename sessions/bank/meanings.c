#include "sessions/bank/meanings.h"

#include "search/base/hash.h"
#include "search/base/map.h"
#include "sessions/bank/inside.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* A vector that cannot be stored within this time is only fetched again some day. */
enum { STORING_PATIENCE_MS = 200 };

typedef struct {
    int64_t number;
    bool class; /* which of two it is ranked in: see the statements below */
    char *text;
    uint64_t key; /* of the text */
    double cosine;
} Member;

/* The cards in reach for one purpose, as of one generation of the bank. */
typedef struct {
    VEC(Member) members;
    uint64_t stamp;
} Roster;

struct Meanings {
    Embedder *embedder;
    Roster examples, cues;
    size_t dimensions;
    VEC(Vector) vectors;
    Map places; /* in `vectors`, from 1, by the key of the text */
};

static const char examples_sql[] = "SELECT number, kind = 1, coalesce(sought, lesson) FROM cards"
                                   " WHERE acts > 0 AND place = ? AND acts >= ? AND matcher = 1";
static const char cues_sql[] = "SELECT number, scope != '" SCOPE_PROBLEM "', lesson FROM cards"
                               " WHERE acts > 0 AND place = ? AND acts >= ? AND cue = 1";
_Static_assert(KIND_FALLACY == 1 && MATCHER_LIKENESS == 1, "named by number above");

Meanings *meanings_new(Embedder *embedder)
{
    Meanings *meanings = NEW(Meanings);
    meanings->embedder = embedder;
    return meanings;
}

static void clear_roster(Roster *roster)
{
    VEC_EACH(member, &roster->members)
        free(member->text);
    VEC_FREE(&roster->members);
    roster->stamp = 0;
}

void meanings_free(Meanings *meanings)
{
    if (!meanings)
        return;
    clear_roster(&meanings->examples);
    clear_roster(&meanings->cues);
    VEC_EACH(vector, &meanings->vectors)
        VEC_FREE(vector);
    VEC_FREE(&meanings->vectors);
    map_free(&meanings->places);
    free(meanings);
}

static bool read_roster(Roster *roster, const char *sql, Bank *bank, const Reach *reach,
                        const NumberList *places, Error *error)
{
    clear_roster(roster);
    if (!bank_enter(bank, error))
        return false;
    VEC_EACH(place, places) {
        Row *row = sql_query(bank, sql, INT(*place), INT(bank_least_acts(reach)));
        while (sql_next(bank, row)) {
            const char *text = row_text(row, 2);
            VEC_PUSH(&roster->members, (Member){row_integer(row, 0), row_integer(row, 1) != 0,
                                                alloc_string(text), hash_string(text)});
        }
    }
    return bank_leave(bank, error);
}

static bool refresh_roster(Roster *roster, const char *sql, Bank *bank, const Reach *reach,
                           Error *error)
{
    NumberList places = {0};
    bank_places(reach, &places);
    uint64_t stamp = hash_mix(bank_generation(bank), reach->candidates);
    VEC_EACH(place, &places)
        stamp = hash_mix(stamp, (uint64_t)*place);
    bool ok = stamp == roster->stamp || read_roster(roster, sql, bank, reach, &places, error);
    roster->stamp = ok ? stamp : 0;
    VEC_FREE(&places);
    return ok;
}

static const Vector *vector_of(const Meanings *meanings, const Member *member)
{
    uint32_t place = map_get(&meanings->places, member->key);
    return place ? &meanings->vectors.at[place - 1] : NULL;
}

static void keep_vector(Meanings *meanings, const Member *member, const void *values)
{
    size_t count = meanings->dimensions;
    float *copy = memcpy(alloc_zeroed(count, sizeof *copy), values, count * sizeof *copy);
    VEC_PUSH(&meanings->vectors, (Vector){copy, count, count});
    map_put(&meanings->places, member->key, (uint32_t)meanings->vectors.count);
}

typedef struct {
    const Member *members[EMBEDDER_BATCH];
    size_t count;
} Wanted;

/* Adds the members from `*next` on that have no vector even in the bank, as many as fit. */
static bool recall_vectors(Meanings *meanings, Bank *bank, const Roster *roster, size_t *next,
                           Wanted *wanted, Error *error)
{
    if (!bank_enter(bank, error))
        return false;
    for (; *next < roster->members.count && wanted->count < EMBEDDER_BATCH; ++*next) {
        const Member *member = &roster->members.at[*next];
        if (vector_of(meanings, member))
            continue;
        Row *row = sql_query(bank,
                             "SELECT vector FROM vectors WHERE model = ? AND text_key = ?"
                             " AND typeof(vector) = 'blob' AND length(vector) = ?",
                             STR(embedder_model(meanings->embedder)), INT(member->key),
                             INT(meanings->dimensions * sizeof(float)));
        if (sql_next(bank, row))
            keep_vector(meanings, member, sqlite3_column_blob(row, 0));
        else
            wanted->members[wanted->count++] = member;
    }
    return bank_leave(bank, error);
}

/* It is only a cache, so a bank that is busy or read-only goes without. */
static void store_vectors(Meanings *meanings, Bank *bank, const Wanted *wanted,
                          const Vector *vectors)
{
    Error ignored;
    if (!bank_enter_to_write(bank, STORING_PATIENCE_MS, &ignored))
        return;
    for (size_t i = 0; i < wanted->count; i++)
        sql_run(bank, "INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)",
                STR(embedder_model(meanings->embedder)), INT(wanted->members[i]->key),
                BLOB(vectors[i].at, vectors[i].count * sizeof(float)));
    bank_leave(bank, &ignored);
}

static bool fetch_vectors(Meanings *meanings, Bank *bank, const Wanted *wanted, Error *error)
{
    const char *texts[EMBEDDER_BATCH];
    Vector vectors[EMBEDDER_BATCH] = {0};
    for (size_t i = 0; i < wanted->count; i++)
        texts[i] = wanted->members[i]->text;
    bool ok = embedder_embed(meanings->embedder, texts, wanted->count, vectors, error);
    if (ok)
        store_vectors(meanings, bank, wanted, vectors);
    for (size_t i = 0; i < wanted->count; i++) {
        if (ok)
            keep_vector(meanings, wanted->members[i], vectors[i].at);
        VEC_FREE(&vectors[i]);
    }
    return ok;
}

static double cosine_of(const Vector *a, const Vector *b)
{
    float sum = 0;
    for (size_t i = 0; i < a->count; i++)
        sum += a->at[i] * b->at[i];
    return sum;
}

/* Sets the cosine of every member with `text`. */
static bool measure(Meanings *meanings, Bank *bank, Roster *roster, const char *text, Error *error)
{
    if (!roster->members.count)
        return true;
    Vector aim = {0};
    bool ok = embedder_embed(meanings->embedder, &text, 1, &aim, error);
    meanings->dimensions = aim.count;
    for (size_t next = 0; ok && next < roster->members.count;) {
        Wanted wanted = {0};
        ok = recall_vectors(meanings, bank, roster, &next, &wanted, error) &&
             (!wanted.count || fetch_vectors(meanings, bank, &wanted, error));
    }
    VEC_EACH(member, &roster->members)
        member->cosine = ok ? cosine_of(&aim, vector_of(meanings, member)) : 0;
    VEC_FREE(&aim);
    return ok;
}

/* Adds the nearest member of a class, if it reaches `least`, and strikes it out. */
static bool take_nearest(Roster *roster, bool class, double least, NumberList *numbers)
{
    Member *nearest = NULL;
    VEC_EACH(member, &roster->members)
        if (member->class == class && member->cosine >= (nearest ? nearest->cosine : least))
            nearest = member;
    if (nearest) {
        VEC_PUSH(numbers, nearest->number);
        nearest->cosine = -INFINITY;
    }
    return nearest != NULL;
}

bool meanings_likest(Meanings *meanings, Bank *bank, const Reach *reach, const char *text,
                     NumberList *numbers, Error *error)
{
    Roster *roster = &meanings->examples;
    if (!refresh_roster(roster, examples_sql, bank, reach, error) ||
        !measure(meanings, bank, roster, text, error))
        return false;
    take_nearest(roster, false, ALIKE_IN_MEANING, numbers);
    take_nearest(roster, true, ALIKE_IN_MEANING, numbers);
    return true;
}

bool meanings_cues(Meanings *meanings, Bank *bank, const Reach *reach, const char *text,
                   size_t most, NumberList *numbers, Error *error)
{
    Roster *roster = &meanings->cues;
    if (!refresh_roster(roster, cues_sql, bank, reach, error) ||
        !measure(meanings, bank, roster, text, error))
        return false;
    while (most && (take_nearest(roster, false, -DBL_MAX, numbers) ||
                    take_nearest(roster, true, -DBL_MAX, numbers)))
        most--;
    return true;
}
