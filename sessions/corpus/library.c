/* The index, and how a query in prose is put to it. */
#include "sessions/corpus/library.h"

#include "search/base/hash.h"
#include "search/base/map.h"
#include "search/base/utf8.h"
#include "search/base/words.h"

#include <pthread.h>
#include <sqlite3.h>
#include <string.h>

/* Of a query's first MOST_WORDS distinct words, the rarest are asked for: at most MOST_TERMS, whose
 * passages number at most POSTINGS_BUDGET in all. The common ones cost much and say little. */
enum { MOST_WORDS = 256, MOST_TERMS = 64, POSTINGS_BUDGET = 30000, LONGEST_WORD = 100 };

struct Library {
    sqlite3 *db;
    sqlite3_stmt *insert, *tally, *rank;
    Map texts; /* by hash */
    pthread_mutex_t searching;
};

typedef struct {
    char *quoted;
    int64_t postings; /* counted only as far as the budget */
} Term;

typedef VEC(Term) TermList;

/* Nothing is kept, so the transaction never ends: a commit after each passage would be slow. */
static const char schema[] =
    "PRAGMA journal_mode = OFF; PRAGMA temp_store = MEMORY;"
    "CREATE VIRTUAL TABLE passages USING fts5 (source UNINDEXED, heading, text,"
    " tokenize = 'porter unicode61 remove_diacritics 2');"
    "BEGIN";

static bool complain(const Library *library, Error *error)
{
    return fail_system(error, "cannot index the corpus: %s", sqlite3_errmsg(library->db));
}

static bool prepare(Library *library, sqlite3_stmt **statement, const char *sql)
{
    return sqlite3_prepare_v2(library->db, sql, -1, statement, NULL) == SQLITE_OK;
}

static bool finish(const Library *library, sqlite3_stmt *statement, Error *error)
{
    return sqlite3_reset(statement) == SQLITE_OK || complain(library, error);
}

Library *library_new(Error *error)
{
    Library *library = NEW(Library);
    pthread_mutex_init(&library->searching, NULL);
    if (sqlite3_open(":memory:", &library->db) == SQLITE_OK &&
        sqlite3_exec(library->db, schema, NULL, NULL, NULL) == SQLITE_OK &&
        prepare(library, &library->insert, "INSERT INTO passages VALUES (?, ?, ?)") &&
        prepare(library, &library->tally,
                "SELECT count(*) FROM (SELECT 1 FROM passages(?) LIMIT ?)") &&
        prepare(library, &library->rank,
                "SELECT source, text FROM (SELECT rowid AS id, bm25(passages) AS score"
                " FROM passages(?) ORDER BY score, id LIMIT ?)"
                " CROSS JOIN passages ON passages.rowid = id ORDER BY score, id"))
        return library;
    complain(library, error);
    library_free(library);
    return NULL;
}

void library_free(Library *library)
{
    if (!library)
        return;
    sqlite3_finalize(library->insert);
    sqlite3_finalize(library->tally);
    sqlite3_finalize(library->rank);
    sqlite3_close(library->db);
    map_free(&library->texts);
    pthread_mutex_destroy(&library->searching);
    free(library);
}

bool library_add(Library *library, const char *source, const char *text, Error *error)
{
    if (strlen(text) > TEXT_LIMIT)
        return fail(error, "a passage in %s is longer than the limit of %d MiB; cut it up", source,
                    TEXT_LIMIT >> 20);
    Text line = {0};
    words_add_line(&line, text, TEXT_LIMIT);
    uint64_t hash = hash_bytes(text_string(&line), line.length);
    bool ok = true;
    if (line.length && !map_get(&library->texts, hash)) {
        const char *colon = strstr(source, ": ");
        sqlite3_bind_text(library->insert, 1, source, -1, SQLITE_STATIC);
        sqlite3_bind_text(library->insert, 2, colon ? colon + 2 : "", -1, SQLITE_STATIC);
        sqlite3_bind_text(library->insert, 3, line.data, -1, SQLITE_STATIC);
        sqlite3_step(library->insert);
        if ((ok = finish(library, library->insert, error)))
            map_put(&library->texts, hash, true);
    }
    text_free(&line);
    return ok;
}

size_t library_count(const Library *library)
{
    return library->texts.count;
}

/* Near enough to the index's tokeniser: it leaves out the blocks of punctuation and symbols. */
static bool is_in_word(uint32_t c)
{
    if (c < 0xC0)
        return c < 0x80 && (is_letter((char)c) || is_digit((char)c));
    return c != 0xD7 && c != 0xF7 && !(c >= 0x2000 && c < 0x2C00) && !(c >= 0x3000 && c < 0x3005) &&
           c != UTF8_REPLACEMENT;
}

/* Reads the next word, which can hold nothing that FTS5 would obey inside quotes. */
static bool next_word(const char **cursor, Text *word)
{
    text_clear(word);
    for (uint32_t c; (c = utf8_next(cursor));) {
        if (!is_in_word(c) && word->length)
            break;
        if (is_in_word(c) && word->length < LONGEST_WORD)
            utf8_add(word, c < 0x80 ? (uint32_t)to_lower((char)c) : c);
    }
    return word->length;
}

/* Adds the words of the query that some passage has. */
static bool find_terms(Library *library, const char *query, TermList *terms, Error *error)
{
    Map seen = {0};
    Text word = {0};
    bool ok = true;
    while (ok && seen.count < MOST_WORDS && next_word(&query, &word)) {
        uint64_t hash = hash_bytes(word.data, word.length);
        if (map_get(&seen, hash))
            continue;
        map_put(&seen, hash, true);
        Term term = {string_format("\"%s\"", word.data)};
        sqlite3_bind_text(library->tally, 1, term.quoted, -1, SQLITE_STATIC);
        sqlite3_bind_int(library->tally, 2, POSTINGS_BUDGET);
        if (sqlite3_step(library->tally) == SQLITE_ROW)
            term.postings = sqlite3_column_int64(library->tally, 0);
        ok = finish(library, library->tally, error);
        if (term.postings)
            VEC_PUSH(terms, term);
        else
            free(term.quoted);
    }
    text_free(&word);
    map_free(&seen);
    return ok;
}

static int compare_terms(const void *a, const void *b)
{
    const Term *x = a, *y = b;
    if (x->postings != y->postings)
        return x->postings < y->postings ? -1 : 1;
    return strcmp(x->quoted, y->quoted);
}

static void ask_for_rarest(TermList *terms, Text *match)
{
    qsort(terms->at, terms->count, sizeof *terms->at, compare_terms);
    int64_t budget = POSTINGS_BUDGET;
    for (size_t i = 0; i < MIN_OF(terms->count, MOST_TERMS); i++)
        if ((budget -= terms->at[i].postings) >= 0)
            text_addf(match, "%s%s", i ? " OR " : "", terms->at[i].quoted);
}

static char *column_copy(sqlite3_stmt *row, int column)
{
    const char *string = (const char *)sqlite3_column_text(row, column);
    Text valid = {0};
    utf8_add_valid(&valid, string ? string : "");
    return text_take(&valid);
}

static bool search(void *context, const char *query, size_t most, PassageList *found, Error *error)
{
    Library *library = context;
    TermList terms = {0};
    Text match = {0};
    pthread_mutex_lock(&library->searching);
    bool ok = find_terms(library, query, &terms, error);
    if (ok && terms.count) {
        ask_for_rarest(&terms, &match);
        sqlite3_stmt *rank = library->rank;
        sqlite3_bind_text(rank, 1, match.data, -1, SQLITE_STATIC);
        sqlite3_bind_int64(rank, 2, (int64_t)MIN_OF(most, library_count(library)));
        while (sqlite3_step(rank) == SQLITE_ROW)
            VEC_PUSH(found, (Passage){column_copy(rank, 0), column_copy(rank, 1)});
        ok = finish(library, rank, error);
    }
    pthread_mutex_unlock(&library->searching);
    VEC_EACH(term, &terms)
        free(term->quoted);
    VEC_FREE(&terms);
    text_free(&match);
    return ok;
}

Corpus library_corpus(Library *library)
{
    return (Corpus){search, library};
}
