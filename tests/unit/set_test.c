#include "tests/unit/unit.h"

#include "sessions/import/value.h"
#include "sessions/sets/set.h"
#include "tests/unit/mock_server.h"
#include "tests/unit/sample.h"

#define GPQA_HEADER                                                              \
    "Pre-Revision Question,Pre-Revision Correct Answer,Question,Correct Answer," \
    "Incorrect Answer 1,Incorrect Answer 2,Incorrect Answer 3,Explanation,Record ID\n"

static char *folder;
static Error error;

/* In `content`, ` stands for a double quote. */
static char *file_of(const char *content)
{
    char *text = alloc_string(content);
    for (char *quote = text; (quote = strchr(quote, '`'));)
        *quote = '"';
    char *path = sample_file(folder, "set", text, strlen(text));
    free(text);
    return path;
}

static bool read_text(const char *content, const char *fields, uint64_t seed, ProblemSet *set)
{
    char *path = file_of(content);
    bool ok = set_read(path, fields, seed, set, &error);
    free(path);
    return ok;
}

/* Each item is written "ID@LINE PROBLEM=GOLD|", with "puzzle" or "none" for a gold that it lacks.
 */
static void assert_items(const ProblemSet *set, const char *expected)
{
    Text text = {0};
    VEC_EACH(item, &set->items) {
        const char *lack = item->problem.puzzle ? "puzzle" : "none";
        text_addf(&text, "%s@%ld %s=%s|", item->id, item->line, text_string(&item->problem.text),
                  item->gold ? item->gold : lack);
    }
    assert_string_equal(text_string(&text), expected);
    text_free(&text);
}

typedef struct {
    const char *file, *expected, *fields;
} Case;

static void assert_read(const Case *cases, size_t count)
{
    for (const Case *at = cases; at < cases + count; at++) {
        ProblemSet set = {0};
        if (!read_text(at->file, at->fields, 1, &set))
            fail_msg("%s: %s", at->file, error.message);
        assert_items(&set, at->expected);
        set_free(&set);
    }
}

TEST(rows_give_their_ids_problems_and_golds)
{
    static const Case cases[] = {
        {"{`problem`:`P`,`answer`:51.0}\n\n{`id`:`b`,` Question `:`Q`}", "0@1 P=51|b@3 Q=none|"},
        {"[\n{`question`:`Q`,`answer`:`2 + 5 = 7\\n#### 7`}]", "0@2 Q=7|"},
        {"{`problem`:`P`,`solution`:`So $\\\\boxed{3}$.`}", "0@1 P=3|"},
        {"{`problem`:`P`,`answer`:[`x`]}", "0@1 P=x|"},
        {"{`problem`:`P`,`label`:2}", "0@1 P=none|"},
        {"{`problem`:`a+b?`,`a`:1,`b`:2,`answer`:3}", "0@1 a+b?=3|"},
        {"{`puzzle`:`4 6`,`answer`:`4*6`}\n{`input`:`1,2`,`output`:3}",
         "0@1 4 6=puzzle|1@2 1,2 = 3=puzzle|"},
        {"{`nums`:[4,6],`target`:10}\n{`problem`:`P`,`numbers`:[1],`target`:2}",
         "0@1 4 6 = 10=puzzle|1@2 P=2|"},
        {"{`question`:`Q`,`answer`:true}", "0@1 Q=yes|"},
        {"{`qid`:`q`,`term`:`T`,`question`:`Q`}", "q@1 Q\n\nAnswer \"yes\" or \"no\".=none|"},
        {"{`claim`:`C`,`label`:`REFUTES`,`gold_evidence`:[`G`]}",
         "0@1 Is this claim true or false? Answer \"true\" or \"false\".\n\nClaim: C=false|"},
        {"{`n`:7,`problem`:`no`,`q`:`Q`,`answer`:1,`t`:{`v`:2}}", "7@1 Q=2|",
         "id=n, problem=q,answer=t.v"},
        {"q,o,t\nQ,`['x', 'y']`,y", "0@2 Q\n(A) x\n(B) y=B|", "problem=q,choices=o,gold=t"},
        {"cards\n4 6", "0@2 4 6=puzzle|", "puzzle=cards"},
    };
    assert_read(cases, COUNT_OF(cases));
}

TEST(tables_read_the_same_however_they_were_saved)
{
    static const Case cases[] = {
        {"problem,answer\n`A, b`,51.0\nC,\n", "0@2 A, b=51|1@3 C=none|"},
        {"\xEF\xBB\xBF Problem ;EXPECTED ANSWER\r\nA, b;7\r\n", "0@2 A, b=7|"},
        {"sep=|\nproblem|answer\nA|7", "0@3 A=7|"},
        {"Puzzles\n\nID\tproblem\tanswer\t\n\t\t\nx\t`A\nb`\t7\t\ny\tC\t8", "x@5 A\nb=7|y@7 C=8|"},
        {"problem;answer\nName, input, target, and so on;7",
         "0@2 Name, input, target, and so on=7|"},
        {",problem,answer\n0,Caf\xE9,7\n,problem,answer\n1,B,8", "0@2 Café=7|1@4 B=8|"},
        {"problem,note,note\nA,x,y", "0@2 A=none|"},
    };
    assert_read(cases, COUNT_OF(cases));
}

TEST(options_and_their_golds_come_in_many_shapes)
{
    static const char *const files[] = {
        "\n{`question`:`Q`,`choices`:[`x`,`y`],`answer`:1}",
        "\n{`question`:`Q`,`options`:[`x`,`y`],`answer`:`(b)`}",
        "\n{`question`:`Q`,`options`:{`A`:`x`,`B`:`y`},`answer`:`y`}",
        "\n{`question`:`Q`,`choices`:{`text`:[`x`,`y`],`label`:[`1`,`2`]},`answerKey`:`2`}",
        "\n{`input`:`Q`,`choices`:[{`text`:`x`},{`label`:`q`,`text`:`y`}],`label`:`q`}",
        "question,A,B,C,answer\nQ,x,y,,B",
        "question,option_a,option_b,answer\nQ,x,y,1",
        "question,choices,answer\nQ,['x' 'y'],1.0",
        "question,choices,answer\nQ,`[``x``,``y``]`,Y",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_read(&(Case){files[i], "0@2 Q\n(A) x\n(B) y=B|"}, 1);
}

TEST(other_rows_tell_whether_a_gold_is_a_place_or_a_text)
{
    static const Case cases[] = {
        {"question,A,B,answer\nQ,1,0,1\nR,x,y,0", "0@2 Q\n(A) 1\n(B) 0=B|1@3 R\n(A) x\n(B) y=A|"},
        {"question,A,B,answer\nQ,1,0,1\nR,x,y,x", "0@2 Q\n(A) 1\n(B) 0=A|1@3 R\n(A) x\n(B) y=A|"},
        {"question,A,B,answer\nQ,B,Al,B", "0@2 Q\n(A) B\n(B) Al=B|"},
        {"{`question`:`Q`,`choices`:[1,0],`answer`:1}", "0@1 Q\n(A) 1\n(B) 0=B|"},
    };
    assert_read(cases, COUNT_OF(cases));
}

TEST(a_bad_row_is_named_by_its_line)
{
    static const Case cases[] = {
        {"problem,answer\n`A\nb`,1\n\n,2", "set:5: this row has no `problem`"},
        {"problem,answer\n`A\nb`,1\nC, d,2", "set:4: too many cells"},
        {"sep=,\nproblem,answer\n`A\nb`,1\n`C,2\nD,3\n", "set:5: column 1: a quote"},
        {"problem;answer\nA;1, 2\nB;2,5", "set:3: the gold `2,5` may have a decimal comma"},
        {"problem,answer,Answer\nA,1,2", "set:1: columns 2 and 3"},
        {"question,A,B,C,answer\nQ,x,,z,A", "set:2: option B has no text"},
        {"question,A,B,answer\nQ,x,y,2", "set:2: the gold `2` names no option"},
        {"question,A,B,answer\nQ,1,0,1", "set:2: the gold is the number of option B"},
        {"question,choices\nQ,x or y", "set:2: `choices` is not a list"},
        {"question,choices\nQ,['x", "set:2: `choices` is not a list"},
        {GPQA_HEADER ",,Q,,x,y,z,,r", "set:2: this row has wrong options"},
        {"{`problem`:`P`}\n{`problem`:` `}", "set:2: this row has no"},
        {"{`problem`:`P`}\n7", "set:2: expected an object"},
        {"{`problem`:`P`,`answer`:[1,2]}", "set:1: `answer` is not one answer"},
        {"{`claim`:`C`,`label`:`NOT ENOUGH INFO`}", "set:1: a claim's gold"},
        {"{`format`:`prism-session`}", "set:1: this is a session"},
        {"problem,answer\n", "holds no problems"},
        {"", "holds no problems"},
        {"q,a\nA,1", "--fields problem=NAME"},
        {"q,a\nA,1", "no column `ask`", "problem=ask"},
        {"problem,a\nA,1", "has the field `b`", "gold=b"},
        {"problem,a\nA,1", "--fields has `steps`", "steps=a"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ProblemSet set = {0};
        assert_false(read_text(cases[i].file, cases[i].fields, 1, &set));
        assert_contains(error.message, cases[i].expected);
        set_free(&set);
    }
    ProblemSet set = {0};
    char *huge = string_format("problem\nA\nB%*sC", TEXT_LIMIT, "");
    assert_false(read_text(huge, NULL, 1, &set));
    assert_contains(error.message, "set:3: the problem is longer");
    set_free(&set);
    free(huge);
}

TEST(options_kept_apart_are_shuffled_by_seed_and_row)
{
    enum { ROWS = 200 };
    Text file = {0};
    text_add(&file, GPQA_HEADER);
    for (int i = 0; i < ROWS; i++)
        text_addf(&file, "Old?,old,`Why,\nthen?`,`right\n`,x,y,z,Because.,rec%d\n", i);
    ProblemSet first = {0}, again = {0}, other = {0};
    assert_true(read_text(file.data, NULL, 1, &first) && read_text(file.data, NULL, 1, &again) &&
                read_text(file.data, NULL, 2, &other));
    int counts[4] = {0}, moved = 0;
    for (size_t i = 0; i < ROWS; i++) {
        const SetItem *item = &first.items.at[i];
        char *const *options = item->choices.at;
        char *text = string_format("Why,\nthen?\n(A) %s\n(B) %s\n(C) %s\n(D) %s", options[0],
                                   options[1], options[2], options[3]);
        assert_string_equal(item->problem.text.data, text);
        assert_string_equal(again.items.at[i].problem.text.data, text);
        assert_string_equal(options[*item->gold - 'A'], "right");
        counts[*item->gold - 'A']++;
        moved += *item->gold != *other.items.at[i].gold;
        free(text);
    }
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        assert_in_range(counts[i], ROWS / 8, ROWS / 2);
    assert_true(moved > ROWS / 2);
    assert_string_equal(first.items.at[1].id, "rec1");
    assert_int_equal(first.items.at[1].line, 5);
    set_free(&first);
    set_free(&again);
    set_free(&other);
    text_free(&file);
}

TEST(an_answer_names_an_option_by_letter_or_text)
{
    static const char *const cases[][2] = {
        {"C", "C"},
        {"(C)", "C"},
        {"c", "C"},
        {"C) 0.5", "C"},
        {"C. 0.5", "C"},
        {"(C) 0.5", "C"},
        {"C - 0.5", "C"},
        {"Option C", "C"},
        {"**C**", "C"},
        {"\\text{(C)}", "C"},
        {"1/2", "C"},
        {"A cell", "B"},
        {"a cell.", "B"},
        {"D. melanogaster", "A"},
        {"B", "B"},
        {"true", "E"},
        {"F", "F"},
        {"A or B", "A or B"},
        {"(A) and (C)", "(A) and (C)"},
        {"7", "7"},
        {"", ""},
    };
    ProblemSet set = {0};
    assert_true(
        read_text("question,A,B,C,D,E\nQ,D. melanogaster,A cell,0.5,B,Yes\nR", NULL, 1, &set));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *label = set_item_label(&set.items.at[0], cases[i][0]);
        char *plain = set_item_label(&set.items.at[1], cases[i][0]);
        assert_string_equal(label, cases[i][1]);
        assert_string_equal(plain, cases[i][0]);
        free(label);
        free(plain);
    }
    set_free(&set);
}

TEST(a_bad_row_spoils_neither_another_item_nor_a_skim)
{
    char *path = file_of("question,A,B,answer\n,,,1\nQ,x,y,Z\nR,,,7");
    Problem problem = {0};
    assert_true(problem_read(path, "1", NULL, &problem, &error));
    assert_string_equal(problem.text.data, "Q\n(A) x\n(B) y");
    ProblemSet set = {0};
    assert_true(set_skim(path, &set, &error));
    assert_items(&set, "2@4 R=7|");
    set_free(&set);
    problem_free(&problem);
    free(path);
}

TEST(a_filter_ignores_case_and_the_spelling_of_numbers)
{
    static const struct {
        const char *json, *wanted;
        bool matches;
    } cases[] = {
        {"5", "5.0", true},
        {"\"5.0\"", "5", true},
        {"\"Level 5\"", "5", true},
        {"\"Level 5\"", "level 5", true},
        {"true", "TRUE", true},
        {"\"Algebra\"", "algebra", true},
        {"\"Level 15\"", "5"},
        {"\"Level 5.5\"", "5"},
        {"\"Intermediate Algebra\"", "algebra"},
        {"false", "true"},
        {"\"12345678901234567890\"", "12345678901234567891"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cJSON *value = cJSON_Parse(cases[i].json);
        assert_int_equal(value_matches(value, cases[i].wanted), cases[i].matches);
        cJSON_Delete(value);
    }
    assert_false(value_matches(NULL, ""));
}

TEST(every_public_set_has_its_problems_and_golds)
{
    static const struct {
        const char *name;
        size_t count;
        const char *id, *gold, *ending; /* of the first item */
    } sets[] = {
        {"aime2025.jsonl", 30, "aime25-0", "70", "$97_b.$"},
        {"countdown_cd3_test.jsonl", 256, "0", NULL, "30,100,93 = 23"},
        {"fm2_dev_400.jsonl", 400, "01EICaMMy6uOPHdoEGAf", "true", "."},
        {"game24.csv", 1362, "0", NULL, "1 1 4 6"},
        {"gsm8k_test.jsonl", 1319, "0", "18", "market?"},
        {"gsm_hard.json", 1319, "0", "-9867630", "market?"},
        {"math500.jsonl", 500, "test/precalculus/807.json", "\\left( 3, \\frac{\\pi}{2} \\right)",
         "$"},
        {"mmlu_stem.jsonl", 3018, "0", "C", "(D) increase the mortality rate"},
        {"strategyqa_dev.json", 229, "e0044a7b4d146d611e73", "no", "\"yes\" or \"no\"."},
        {"svamp.json", 1000, "chal-1", "51", "each pack?"},
    };
    const char *data = getenv("PRISM_TEST_DATA");
    if (!data) {
        print_message("set PRISM_TEST_DATA to the folder of public problems/\n");
        skip();
    }
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        char *path = string_format("%s/problems/%s", data, sets[i].name);
        ProblemSet set = {0};
        if (!set_read(path, NULL, 1, &set, &error))
            fail_msg("%s", error.message);
        assert_int_equal(set.items.count, sets[i].count);
        assert_string_equal(set.items.at->id, sets[i].id);
        assert_true(string_equal(set.items.at->gold, sets[i].gold));
        assert_true(string_ends(set.items.at->problem.text.data, sets[i].ending));
        VEC_EACH(item, &set.items)
            assert_true(item->problem.puzzle == !sets[i].gold && !item->gold == !sets[i].gold);
        set_free(&set);
        free(path);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_give_their_ids_problems_and_golds),
        cmocka_unit_test(tables_read_the_same_however_they_were_saved),
        cmocka_unit_test(options_and_their_golds_come_in_many_shapes),
        cmocka_unit_test(other_rows_tell_whether_a_gold_is_a_place_or_a_text),
        cmocka_unit_test(a_bad_row_is_named_by_its_line),
        cmocka_unit_test(options_kept_apart_are_shuffled_by_seed_and_row),
        cmocka_unit_test(an_answer_names_an_option_by_letter_or_text),
        cmocka_unit_test(a_bad_row_spoils_neither_another_item_nor_a_skim),
        cmocka_unit_test(a_filter_ignores_case_and_the_spelling_of_numbers),
        cmocka_unit_test(every_public_set_has_its_problems_and_golds),
    };
    folder = scratch_folder_new();
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    scratch_folder_free(folder);
    return failed;
}
