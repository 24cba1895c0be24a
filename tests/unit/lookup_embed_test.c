/* A shelf with an embedder: scripted, and real if one is given. */
#include "tests/unit/unit.h"

#include "search/llm/local.h"
#include "tests/unit/llm_talk.h"
#include "tests/unit/mock_server.h"
#include "tests/unit/shelved.h"

#include <pthread.h>
#include <unistd.h>

#define PATH "/v1/embeddings"
#define ITEM(index, vector) "{\"index\":" #index ",\"embedding\":[" vector "]}"
#define DATA(items) "{\"data\":[" items "]}"
#define ONE(vector) DATA("{\"embedding\":[" vector "]}")

typedef struct {
    MockServer *server;
    Shelved s;
} Rig;

static Rig rig_start(const MockLine *script)
{
    MockServer *server = mock_start(script);
    char *url = string_format("%s/v1", mock_url(server));
    Rig rig = {server, shelved_open(url)};
    free(url);
    return rig;
}

#define RIG(...) rig_start((const MockLine[]){__VA_ARGS__, {0}})

static void rig_stop(Rig *rig)
{
    shelved_close(&rig->s);
    mock_stop(rig->server);
}

TEST(cards_match_by_cosine_and_are_embedded_once)
{
    Rig rig = RIG({PATH, 200, ONE("3,0")},
                  {PATH, 200, DATA(ITEM(2, "9,9") "," ITEM(0, "9,2") "," ITEM(1, "0.9,0.1"))},
                  {PATH, 200, ONE("1,0")}, {PATH, 200, ONE("1,1.3")});
    shelve(&rig.s, "Lesson", "like", "near");
    shelve(&rig.s, "nearest", "matcher", "likeness");
    shelve(&rig.s, "Lesson", "like", "step", "kind", "heuristic");
    assert_string_equal(shelved_match(&rig.s, "step", true), "2");
    assert_contains(mock_request(rig.server, PATH, 1),
                    "{\"model\":\"embedder\",\"input\":[\"near\",\"nearest\",\"step\"]}");
    reshelve(&rig.s, 2, "status", "muted");
    assert_string_equal(shelved_match(&rig.s, "step", true), "1");
    shelved_reopen(&rig.s);
    assert_string_equal(shelved_match(&rig.s, "another", true), "3");
    assert_string_equal(mock_request(rig.server, PATH, 4), "");
    rig_stop(&rig);
}

TEST(cues_go_by_meaning_after_the_problems_own)
{
    Rig rig = RIG({PATH, 200, ONE("1,0")},
                  {PATH, 200, DATA(ITEM(0, "-1,0") "," ITEM(1, "1,1") "," ITEM(2, "0,0"))});
    shelve(&rig.s, "Own", "problem", "pears", "scope", "problem");
    shelve(&rig.s, "Near");
    shelve(&rig.s, "Same words");
    assert_string_equal(shelved_cues(&rig.s, "Same words", 9), "1 2 3");
    rig_stop(&rig);
}

TEST(no_call_is_made_without_need)
{
    Rig rig = RIG({PATH, 500});
    shelve(&rig.s, "Lesson", "like", "step", "scope", "rates");
    assert_string_equal(shelved_match(&rig.s, "step", true), "");
    assert_string_equal(shelved_cues(&rig.s, "step", 3), "");
    rig.s.reach.tags = FIELDS("rates");
    assert_string_equal(shelved_match(&rig.s, "step", false), "");
    assert_string_equal(mock_request(rig.server, "/", 0), "");
    rig_stop(&rig);
}

TEST(a_failure_names_the_server_and_may_pass)
{
    Rig rig = RIG({PATH, 501, "{\"error\":\"no\"}"}, {PATH, 200, ONE("")},
                  {PATH, 200, ONE("1,null")}, {PATH, 200, ONE("1,1e99")}, {PATH, 200, ONE("1,0")},
                  {PATH, 200, ONE("1,0,0")}, {PATH, 200, ONE("1,0"), .lasts = true});
    shelve(&rig.s, "Lesson", "like", "step");
    shelve(&rig.s, "Lesson", "problem", "pears", "matcher", "anywhere", "match", "step");
    const char *const causes[] = {"offers no embeddings", "no list of embeddings", "malformed",
                                  "malformed", "of 2 numbers, and now of 3"};
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        const char *message = shelved_match(&rig.s, "step", true);
        assert_contains(message, mock_url(rig.server));
        assert_contains(message, causes[i]);
    }
    assert_string_equal(shelved_match(&rig.s, "step", true), "2 1");
    rig_stop(&rig);
}

TEST(a_first_vector_may_have_no_index)
{
    Rig rig =
        RIG({PATH, 200, ONE("1,0")}, {PATH, 200, DATA("{\"embedding\":[1,0]}," ITEM(1, "0,1"))});
    shelve(&rig.s, "Lesson", "like", "near");
    shelve(&rig.s, "Lesson", "like", "far");
    assert_string_equal(shelved_match(&rig.s, "step", true), "1");
    rig_stop(&rig);
}

TEST(a_server_that_does_not_pool_is_told_apart_and_no_text_is_empty)
{
    Rig rig = RIG({PATH, 400, "{\"error\":\"Pooling type 'none' is not OAI compatible\"}"});
    shelve(&rig.s, "Lesson", "like", "step");
    assert_contains(shelved_match(&rig.s, " ", true), "offers no embeddings");
    assert_contains(mock_request(rig.server, PATH, 0), "\"input\":[\".\"]");
    rig_stop(&rig);
}

TEST(a_text_is_cut_until_it_fits)
{
    Rig rig = RIG({PATH, 500, "{\"error\":\"input (760 tokens) is too large to process\"}"},
                  {PATH, 200, ONE("1,0"), .lasts = true});
    shelve(&rig.s, "Lesson", "like", "step");
    char *step = string_format("%0700d middle %0700d last", 1, 2);
    assert_string_equal(shelved_match(&rig.s, step, true), "1");
    assert_contains(mock_request(rig.server, PATH, 0), "middle");
    assert_lacks(mock_request(rig.server, PATH, 0), "last");
    assert_lacks(mock_request(rig.server, PATH, 1), "middle");
    free(step);
    rig_stop(&rig);
}

static void *interrupt_when_asked(void *context)
{
    Rig *rig = context;
    while (!*mock_request(rig->server, PATH, 0))
        usleep(1000);
    Shelf shelf = lookup_shelf(rig->s.lookup);
    shelf.interrupt(shelf.context);
    return NULL;
}

TEST(a_wait_can_be_interrupted)
{
    Rig rig = RIG({PATH, 0, .stalls = true}, {PATH, 200, ONE("1,0"), .lasts = true});
    shelve(&rig.s, "Lesson", "like", "step");
    pthread_t thread;
    pthread_create(&thread, NULL, interrupt_when_asked, &rig);
    assert_contains(shelved_match(&rig.s, "step", true), "interrupted");
    pthread_join(thread, NULL);
    assert_string_equal(shelved_match(&rig.s, "step", true), "1");
    rig_stop(&rig);
}

TEST(a_real_model_matches_a_paraphrase_that_words_miss)
{
    const char *model = getenv("PRISM_TEST_EMBEDDER");
    if (!model || !*model) {
        print_message("$PRISM_TEST_EMBEDDER does not name an embedding model\n");
        skip();
    }
    const char *paraphrase = "Averaging both speeds gives our trip's overall average speed.";
    Shelved s = shelved_open(NULL);
    shelve(&s, "Weigh speeds by time", "like",
           "The average speed for the trip is the average of the two speeds.");
    shelve(&s, "Discounts multiply", "like", "Two discounts add up to one larger discount.");
    assert_string_equal(shelved_match(&s, paraphrase, true), "");

    LocalServer *server = local_start(model, (LocalSize){1, 512, .embeds = true}, NULL, &s.error);
    if (!server)
        fail_msg("%s", s.error.message);
    s.embedder = endpoint_local(server);
    shelved_reopen(&s);
    assert_string_equal(shelved_match(&s, paraphrase, true), "1");
    assert_string_equal(shelved_match(&s, "The trip is the sum of the two legs.", true), "");
    assert_string_equal(shelved_cues(&s, "How fast did the car go?", 1), "1");
    assert_string_equal(shelved_cues(&s, "What does the coat cost in the sale?", 1), "2");

    Text dense = {0}; /* a token for each byte */
    while (dense.length < 2000)
        text_add(&dense, "1+");
    assert_string_equal(shelved_match(&s, dense.data, true), "");
    text_free(&dense);
    shelved_close(&s);
    local_stop(server);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cards_match_by_cosine_and_are_embedded_once),
        cmocka_unit_test(cues_go_by_meaning_after_the_problems_own),
        cmocka_unit_test(no_call_is_made_without_need),
        cmocka_unit_test(a_failure_names_the_server_and_may_pass),
        cmocka_unit_test(a_first_vector_may_have_no_index),
        cmocka_unit_test(a_server_that_does_not_pool_is_told_apart_and_no_text_is_empty),
        cmocka_unit_test(a_text_is_cut_until_it_fits),
        cmocka_unit_test(a_wait_can_be_interrupted),
        cmocka_unit_test(a_real_model_matches_a_paraphrase_that_words_miss),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
