/* Corpora as people keep them, what a query finds there, and a problem's own evidence. */
#include "tests/unit/unit.h"

#include "sessions/corpus/library.h"
#include "sessions/problem.h"
#include "tests/unit/mock_server.h"
#include "tests/unit/sample.h"

#include <sys/stat.h>
#include <unistd.h>

static char *folder;
static Library *library;
static Error error;

static int begin(void **fixture)
{
    folder = scratch_folder_new();
    library = library_new(&error);
    return !library;
}

static int end(void **fixture)
{
    library_free(library);
    scratch_folder_free(folder);
    return 0;
}

static void save(const char *name, const char *text)
{
    free(sample_file(folder, name, text, strlen(text)));
}

static bool load(const char *name)
{
    char *path = string_format("%s/%s", folder, name);
    bool ok = library_read(library, path, &error);
    free(path);
    return ok;
}

static void add(const char *source, const char *text)
{
    assert_true(library_add(library, source, text, &error));
}

static PassageList find(const char *query, size_t most)
{
    Corpus corpus = library_corpus(library);
    PassageList found = {0};
    assert_true(corpus.search(corpus.context, query, most, &found, &error));
    return found;
}

/* `expected` is "source=text|" for each passage. */
static void assert_passages(const PassageList *passages, const char *expected)
{
    Text all = {0};
    VEC_EACH(passage, passages)
        text_addf(&all, "%s=%s|", passage->source, passage->text);
    assert_string_equal(text_string(&all), expected);
    text_free(&all);
}

static void assert_finds(const char *query, size_t most, const char *expected)
{
    PassageList found = find(query, most);
    assert_passages(&found, expected);
    passages_free(&found);
}

static void assert_refused(const char *name, const char *complaint)
{
    assert_false(load(name));
    assert_int_equal(error.kind, ERROR_INPUT);
    assert_contains(error.message, complaint);
}

TEST(rare_words_and_their_stems_rank_first)
{
    assert_finds("ferry", 5, "");
    add("a", "The ferry waits.");
    add("b", "The ferry sails.");
    add("c", "The café closed.");
    add("d", "The mill turns.");
    add("e", "The bell rings.");
    add("again", " The mill\n turns. ");
    add("blank", " \n");
    assert_int_equal(library_count(library), 5);
    assert_finds("Sailing ferries?", SIZE_MAX, "b=The ferry sails.|a=The ferry waits.|");
    assert_finds("ferry CAFE", 2, "c=The café closed.|a=The ferry waits.|");
    assert_finds("ferry", 0, "");
    assert_finds("glacier again", 5, "");
}

TEST(a_query_is_only_words)
{
    add("a", "The mill turns.");
    const char *const queries[] = {"\"mill",      "NOT mill AND", "NEAR(mill*",  "heading:mill",
                                   "-mill ^ {x}", "“old—mill’s”", "\xFFmill\xC3"};
    for (size_t i = 0; i < COUNT_OF(queries); i++)
        assert_finds(queries[i], 5, "a=The mill turns.|");
    assert_finds("", 5, "");
    assert_finds("\"\" * 🙂", 5, "");

    Text query = {0};
    text_add(&query, "mill");
    while (query.length < TEXT_LIMIT)
        text_addf(&query, " w%zu", query.length);
    assert_finds(query.data, 5, "a=The mill turns.|");
    text_free(&query);
}

TEST(headings_name_and_part_markdown)
{
    save("notes.md", "---\nlayout: page\n---\nPreface.\n# Tides\n## Causes ##\nThe moon\npulls.\n\n"
                     "So does the sun.\n```sh\n# comment\n```\n## C#\nSharp.\n\n"
                     "Winds\n=====\n#gusts blow.\n");
    assert_true(load("notes.md"));
    assert_int_equal(library_count(library), 4);
    assert_finds("preface layout notes", 5, "notes.md=Preface.|");
    assert_finds("tide", 5,
                 "notes.md: Tides > C#=Sharp.|"
                 "notes.md: Tides > Causes=The moon pulls. So does the sun. # comment|");
    assert_finds("wind", 5, "notes.md: Winds=#gusts blow.|");
}

TEST(long_text_is_cut_between_sentences_and_none_is_lost)
{
    Text text = {0};
    for (int i = 0; i < 200; i++)
        text_addf(&text, "Buoy %d was set by tug A. B. Four, e.g. at dawn.%s", i,
                  i < 100 ? " " : "\r\n\r\n");
    save("log.txt", text.data);
    assert_true(load("log.txt"));
    PassageList found = find("buoy", SIZE_MAX);
    size_t buoys = 0;
    VEC_EACH(passage, &found) {
        assert_true(string_starts(passage->text, "Buoy") && string_ends(passage->text, "dawn."));
        assert_in_range(strlen(passage->text), strstr(passage->text, "199") ? 1 : 150, 700);
        for (const char *at = passage->text; (at = strstr(at, "Buoy")); at++)
            buoys++;
    }
    assert_int_equal(buoys, 200);
    passages_free(&found);
    text_free(&text);
}

TEST(text_without_spaces_is_cut_between_characters)
{
    Text text = {0};
    text_add(&text, "# Sea\n");
    for (int i = 0; i < 300; i++)
        text_add(&text, "海");
    save("sea.md", text.data);
    assert_true(load("sea.md"));
    PassageList found = find("sea", 5);
    size_t bytes = 0;
    VEC_EACH(passage, &found) {
        assert_true(string_starts(passage->text, "海") && string_ends(passage->text, "海"));
        bytes += strlen(passage->text);
    }
    assert_int_equal(found.count, 2);
    assert_int_equal(bytes, 900);
    passages_free(&found);
    text_free(&text);
}

TEST(a_row_is_a_passage)
{
    save("a.jsonl", "{\"id\":1,\"title\":\"Oaks\",\"text\":\"Acorns.\"}\n"
                    "{\"id\":7,\"contents\":\"Elms.\"}\n\n{\"Body\":\"Firs.\"}\n{\"text\":\"\"}\n");
    save("b", "[{\"content\":\"Yews.\"},\n{\"passage\":\"Limes.\"},\n\"Pines.\",{\"text\":null}]");
    assert_true(load("a.jsonl") && load("b") && load("b"));
    assert_int_equal(library_count(library), 6);
    assert_finds("oak", 5, "a.jsonl: Oaks=Acorns.|");
    assert_finds("elm fir yew lime pine", 9,
                 "a.jsonl #7=Elms.|a.jsonl:4=Firs.|b:1=Yews.|b:2=Limes.|b:3=Pines.|");
    assert_finds("7", 5, "");
}

TEST(a_folder_is_walked_once_and_in_order)
{
    char *inner = string_format("%s/b", folder), *hidden = string_format("%s/.git", folder);
    char *loop = string_format("%s/b/up", folder);
    assert_false(mkdir(inner, 0700) || mkdir(hidden, 0700) || symlink("..", loop));
    save("c.TXT", "Reed three.");
    save("b/x.markdown", "Reed two.");
    save("a.txt", "Reed one.");
    save("copy.md", "Reed one.");
    save("empty.md", "");
    save(".draft.md", "Reed hidden.");
    save(".git/y.txt", "Reed buried.");
    save("z.c", "Reed code.");
    assert_true(load(""));
    assert_finds("reed", 9, "a.txt=Reed one.|b/x.markdown=Reed two.|c.TXT=Reed three.|");
    assert_true(load(".git"));
    assert_finds("buried", 9, "y.txt=Reed buried.|");
    free(inner);
    free(hidden);
    free(loop);
}

TEST(a_bad_corpus_is_refused_with_its_place)
{
    assert_refused("", "no passages in .txt");
    assert_refused("absent", "absent: No such file");
    save("blank.md", "# Only a heading\n\n");
    assert_refused("blank.md", "blank.md holds no passages");
    save("fields.jsonl", "{\"text\":\"Fine.\"}\n{\"words\":\"Lost.\"}\n");
    assert_refused("fields.jsonl", "fields.jsonl:2: this row has no passage");
    save("torn.jsonl", "{\"text\":\"Fine.\"}\n{\"text\":\n");
    assert_refused("torn.jsonl", "torn.jsonl:2: not valid JSON");
    char *huge = string_format("{\"text\":\"x%*s\"}", TEXT_LIMIT, "");
    save("huge.jsonl", huge);
    free(huge);
    assert_refused("huge.jsonl", "huge.jsonl:1: this passage is longer");
    free(sample_file(folder, "binary.txt", "a\0b", 3));
    assert_refused("", "binary.txt is not text");
    assert_int_equal(library_count(library), 0);
}

#define ASK "Is this claim true or false? Answer \"true\" or \"false\".\n\n"

TEST(a_row_gives_its_claim_and_evidence_but_nothing_gold)
{
    static const struct {
        const char *row, *text, *evidence;
    } cases[] = {
        {"{'text':'It is red.','wikipedia_page':'Mill','label':'REFUTES','gold_evidence':['Gold.'],"
         "'retrieved_evidence':[{'section_header':'Paint','text':'Blue.'},{'text':'Old.'}]}",
         ASK "Claim about Mill: It is red.", "evidence 1: Paint=Blue.|evidence 2=Old.|"},
        {"{'claim':'Red.','gold_evidence':[{'text':'Gold.'}],'answer':'no'}", ASK "Claim: Red.",
         ""},
        {"{'question':'Q?','claim':'C.','context':'One.'}", "Q?", "evidence 1=One.|"},
        {"{'question':'Q?','evidence':[[['Mill-1']]],'facts':['A.',' ',3,'B.']}", "Q?",
         "evidence 1=A.|evidence 2=B.|"},
        {"{'question':'Q?','passages':[{'title':'T','text':'A.'}],'contexts':['B.']}", "Q?",
         "evidence 1: T=A.|"},
        {"{'text':'It is red.','gold_evidence':['Gold.']}", "", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *json = alloc_string(cases[i].row);
        for (char *quote; (quote = strchr(json, '\''));)
            *quote = '"';
        cJSON *row = json_parse(json, strlen(json), &error);
        assert_non_null(row);
        Problem problem = {0};
        assert_int_equal(problem_from_row(row, &problem), *cases[i].text != '\0');
        assert_string_equal(text_string(&problem.text), cases[i].text);
        assert_passages(&problem.evidence, cases[i].evidence);
        problem_free(&problem);
        cJSON_Delete(row);
        free(json);
    }
}

#define WITH_LIBRARY(test) cmocka_unit_test_setup_teardown(test, begin, end)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_LIBRARY(rare_words_and_their_stems_rank_first),
        WITH_LIBRARY(a_query_is_only_words),
        WITH_LIBRARY(headings_name_and_part_markdown),
        WITH_LIBRARY(long_text_is_cut_between_sentences_and_none_is_lost),
        WITH_LIBRARY(text_without_spaces_is_cut_between_characters),
        WITH_LIBRARY(a_row_is_a_passage),
        WITH_LIBRARY(a_folder_is_walked_once_and_in_order),
        WITH_LIBRARY(a_bad_corpus_is_refused_with_its_place),
        cmocka_unit_test(a_row_gives_its_claim_and_evidence_but_nothing_gold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
