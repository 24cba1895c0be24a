#include "sessions/bank/schema.h"

/* Rows hold the values of these, and the statements name some of them by number. */
_Static_assert(KIND_FALLACY == 1 && ORIGIN_AUDIT == 4 && EFFECT_PRUNE == 2, "stored in banks");
_Static_assert(STATUS_CANDIDATE == 0 && STATUS_MUTED == 2 && STATUS_DELETED == 4, "the same");
_Static_assert(MATCHER_PATTERN == 2 && MATCHER_PHRASE == 5 && MATCHER_REGEX == 6, "the same");
_Static_assert(DOUBT_CONFLICT == 1 && DOUBT_RIVAL == 3 && STANDING_RIVAL == 3, "the same");

/* Keys and ids are stored as the signed integers that have their bits. */
const char *const schema_statements[] = {
    "CREATE TABLE cards ("
    " number INTEGER PRIMARY KEY, uid TEXT NOT NULL, origin INT, author TEXT,"
    " kind INT, status INT, lesson TEXT NOT NULL, scope TEXT NOT NULL, problem TEXT,"
    " cue INT, effect INT, matcher INT, sought TEXT, key INT,"
    " seen INT, hits INT, on_wrong INT, on_right INT, prompts INT,"
    " doubt INT, other INT, cluster INT,"
    /* See Remarks. */
    " standing INT, heir INT, rested INT, excused INT,"
    /* The rest follow from the card, and are here to be indexed. */
    " acts INT, place INT, exact_key INT, claim INT, wording INT, shape INT, changed INT)",

    /* For searches. Each ends in the number, so the newest card of a place is its last. */
    "CREATE INDEX cards_by_exact_key ON cards (exact_key) WHERE acts > 0 AND exact_key != 0",
    "CREATE INDEX cards_by_matcher ON cards (place, matcher, acts) WHERE acts > 0",
    "CREATE INDEX cues_by_place ON cards (place) WHERE acts > 0 AND cue = 1",

    /* Every row is in these, whether it acts or not. The words are those of words_collect(). */
    "CREATE VIRTUAL TABLE words USING fts5 (lesson, sought, content = cards,"
    " content_rowid = number, tokenize = ascii)",
    "CREATE VIRTUAL TABLE vocabulary USING fts5vocab (words, row)",

    /* For lists. */
    "CREATE INDEX cards_by_traits ON cards"
    " (standing, status, doubt, kind, origin, matcher, effect, scope, author)",
    "CREATE INDEX cards_by_hits ON cards (hits DESC)",
    "CREATE INDEX cards_by_seen ON cards (seen DESC)",
    "CREATE INDEX cards_by_right ON cards (on_right DESC)",
    "CREATE INDEX cards_by_change ON cards (changed)",
    "CREATE INDEX cards_by_lesson ON cards (lesson COLLATE NOCASE)",
    "CREATE INDEX cards_by_uid ON cards (uid, standing)",

    /* For the manager. */
    "CREATE INDEX candidates ON cards (cluster, seen DESC) WHERE acts = 1",
    "CREATE INDEX candidates_by_shape ON cards (shape) WHERE acts = 1",
    "CREATE INDEX cards_by_claim ON cards (claim, kind, place) WHERE acts > 0 AND claim != 0",
    "CREATE INDEX cards_by_wording ON cards (wording, kind, place) WHERE acts > 0",
    "CREATE INDEX cards_by_other ON cards (other) WHERE other != 0",
    "CREATE INDEX cards_by_heir ON cards (heir) WHERE heir != 0",

    "CREATE TABLE evidence (card INT, line INT, problem TEXT, step TEXT, reason TEXT,"
    " session TEXT, node INT, PRIMARY KEY (card, line)) WITHOUT ROWID",
    "CREATE TABLE history (card INT, line INT, id INT, digest INT, time INT, author TEXT,"
    " what TEXT, PRIMARY KEY (card, line)) WITHOUT ROWID",
    "CREATE TABLE fingerprints (fingerprint INT, card INT, PRIMARY KEY (fingerprint, card))"
    " WITHOUT ROWID",

    /* See undo.c. An image is a card as a batch found it, in JSON; NULL if the batch made it. */
    "CREATE TABLE batches (batch INTEGER PRIMARY KEY, label TEXT, first INT, stands INT)",
    "CREATE TABLE images (batch INT, card INT, image TEXT,"
    " standing INT, heir INT, rested INT, excused INT, PRIMARY KEY (batch, card)) WITHOUT ROWID",

    /* Each source's share of the counts in `cards`. */
    "CREATE TABLE uses (card INT, source TEXT, hits INT, on_wrong INT, on_right INT, prompts INT,"
    " PRIMARY KEY (card, source)) WITHOUT ROWID",
    "CREATE TABLE touches (touch INTEGER PRIMARY KEY, card INT, source TEXT,"
    " problem TEXT, step TEXT, reason TEXT, session TEXT, node INT)",
    "CREATE INDEX touches_by_card ON touches (card, source)",

    /* Only a cache. */
    "CREATE TABLE vectors (model TEXT, text_key INT, vector BLOB, PRIMARY KEY (model, text_key))",
    NULL,
};
