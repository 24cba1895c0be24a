/* What each format yields. */
#include "tests/unit/unit.h"

#include "sessions/import/intake.h"
#include "tests/unit/imported.h"

#define RSTAR_TREE                                   \
    "1<0 Count back from 9.\n"                       \
    "2<1 The answer is: 5. =5 s0.75\n"               \
    "3<0 Take 4 from 9.\n"                           \
    "4<3 What is left?\nThe answer is 6. =6 s0.25\n" \
    "5<1 First comes 8.\n"

/* The first item of each sample. */
static const struct {
    const char *file, *format;
    size_t count;
    const char *id, *problem, *gold, *summary, *tree;
} samples[] = {
    {"processbench.json", "ProcessBench", 2, "pens-0", "Mia has", NULL, "3 steps, step 2 wrong",
     "1<0 3 * 4 = 12 pens. right\n2<1 Half of 12 is 5. wrong\n3<2 The answer is 7. =7\n"
     "4<1 Half of 12 is 6. right\n5<4 The answer is 6. =6 right\n"},
    {"plain.jsonl", "traces", 2, "0", "What is 2", "14", "3 steps",
     "1<0 3 * 4 = 12.\n2<1 2 + 12 = 14.\n3<2 The answer is 14. =14\n"},
    {"mistakes.jsonl", "BIG-Bench", 2, "0", "(1 + 2)", "15", "2 steps, step 1 wrong",
     "1<0 1 + 2 = 4 wrong\n2<1 4 * 5 = 20 =20\n"},
    {"mr_gsm8k.jsonl", "MR-GSM8K", 1, "u1", "A bus", "36", "3 steps, step 2 wrong",
     "1<0 Step 1: There are 9 rows. right\n"
     "2<1 Step 2: 9 + 4 = 13 wrong (It adds where it should multiply.)\n3<2 Step 3: #### 13 =13\n"},
    {"autorace.jsonl", "AutoRace", 1, "0", "Could Dr.", "no", "3 steps, flawed",
     "1<0 Dr. Lee walks 3.5 miles a day.\n2<1 The Moon is near.\n3<2 So the answer is yes. =yes "
     "wrong (The whole chain was judged flawed; no step was named.)\n"},
    {"gsm8k_models.jsonl", "GSM8K", 2, "0/6b_finetuning", "What is twice", "1,200", "2 steps",
     "1<0 Twice means 2 times.\n2<1 2 * 600 = 12\n3<1 A: 1200 =1200\n"},
    {"qwen.jsonl", "Qwen", 3, "7/0", "Halve 9.", "4.5", "1 step",
     "1<0 It is \\boxed{4.5}. =4.5 x2 s2.5\n2<0 It is \\boxed{4}. =4\n"},
    {"prm800k.jsonl", "PRM800K", 1, "0", "Square 11.", "121", "3 steps, step 2 wrong",
     "1<0 Let me see. neutral\n2<1 11 * 11 = 111. wrong\n3<2 # Answer\n\n111 =111\n"
     "4<1 11 * 11 = 121. right\n"},
    {"chat.jsonl", "chat", 3, "0", "Is 91 prime?", NULL, "3 steps",
     "1<0 Try 7.\n2<1 It goes 13 times.\n3<2 The answer is no. =no\n"},
    {"think.txt", "plain text", 1, "0", "How many legs have 3 cats?", NULL, "4 steps",
     "1<0 A cat has 4 legs.\n2<1 So 3 * 4 = 12.\n3<2 Wait, is that right? Yes.\n"
     "4<3 The answer is 12. =12\n"},
    {"thoughts.json", "Tree of Thoughts", 1, "5", "2 3 4", NULL, "4 nodes",
     "1<0 2 * 3 = 6 v20\n2<0 2 + 3 = 5 v0.001\n3<1 Answer: 2 * 3 * 4 = 24 =2 * 3 * 4 v60\n"},
    {"openr.jsonl", "OpenR", 1, "3", "Add 5 and 8.", "13", "4 nodes",
     "1<0 Start from 8. v1\n2<0 We get \\boxed{12}. =12\n3<1 We get \\boxed{13}. =13 v1\n"
     "0<0 v0.5\n"},
    {"rstar_math.jsonl", "rStar-Math", 1, "4", "Cube 3.", "27", "4 nodes",
     "0<0 n2 v0.5\n1<0 3 * 3 = 9 n1 v1 s0.75\n2<1 It is 27. =27 n1 v1 s1\n3<0 Hmm. n0\n"},
    {"rstar", "rStar run", 1, "0", "What is 9 - 4?", "5", "6 nodes", RSTAR_TREE},
    {"rstar/answer_sheets/", "rStar run", 1, "0", "What is 9 - 4?", "5", "6 nodes", RSTAR_TREE},
    {"rstar/answer_sheets/Question 0000 - Rollout Solutions.json", "rStar run", 1, "0",
     "What is 9 - 4?", "5", "6 nodes", RSTAR_TREE},
    {"reasoners_mcts.json", "TreeLog", 1, "0", NO_PROBLEM, NULL, "4 nodes",
     "1<0 3 boxes of 4 pens make 12 pens. v2 s1\n2<1 Half of them is 6. The answer is 6. =6 v1 s1\n"
     "3<0 (The log has no text for this step.) v0.25 s0.25\n"},
    {"reasoners_beam.json", "TreeLog", 1, "0", NO_PROBLEM, NULL, "5 nodes",
     "1<0 3 boxes of 4 pens make 12 pens. s1\n2<1 Half of them is 6. The answer is 6. =6 s1\n"
     "3<0 3 boxes of 4 pens make 7 pens. s0.25\n"
     "4<3 Half of them is 3.5. The answer is 3.5. =3.5 s0.25\n"},
    {"treequest.json", "TreeQuest", 1, "0", NO_PROBLEM, NULL, "4 nodes",
     "0<0 n3 v0.75\n1<0 3 boxes of 4 pens make 12 pens. n2 v1 s1\n"
     "2<0 3 boxes of 4 pens make 7 pens. n1 v0.25 s0.25\n"
     "3<1 It's half of them.\nThe answer is 6. =6 n1 v1 s1\n"},
    {"search_log.jsonl", "search log", 1, "0", "What is 6 * 7?", NULL, "3 nodes",
     "1<0 6 * 7 is 6 * 6 + 6. n2 s0.5\n2<1 It is 42. =42\n"},
    {"export.json", "prism", 1, "0", "What is 6 * 7?", NULL, "2 nodes",
     "0<0 n2 v0.25\n1<0 It is 41. =41 x2 n2 v0.25 s0.5 wrong\n"},
};

TEST(each_sample_gives_its_problem_gold_and_tree)
{
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        char *path = string_format(SAMPLES "%s", samples[i].file);
        Import *import = imported_file(path);
        const Item *item = import_item(import, 0);
        assert_tree(import, 0, samples[i].tree);
        assert_contains(import_format(import), samples[i].format);
        assert_int_equal(import_count(import), samples[i].count);
        assert_string_equal(item->id, samples[i].id);
        assert_true(string_starts(item->problem, samples[i].problem));
        assert_true(string_equal(item->gold, samples[i].gold));
        assert_string_equal(item->summary, samples[i].summary);
        import_free(import);
        free(path);
    }
}

TEST(a_trace_is_clean_only_where_the_file_says_so)
{
    static const struct {
        const char *path;
        size_t index;
        int first_error;
    } cases[] = {
        {SAMPLES "processbench.json", 1, TRACE_CLEAN},
        {SAMPLES "mistakes.jsonl", 1, TRACE_CLEAN},
        {SAMPLES "plain.jsonl", 0, TRACE_UNLABELLED},
        {SAMPLES "plain.jsonl", 1, 0},
        {SAMPLES "gsm8k_models.jsonl", 1, TRACE_UNLABELLED},
        {SAMPLES "qwen.jsonl", 0, TRACE_UNLABELLED},
        {SAMPLES "autorace.jsonl", 0, TRACE_UNLABELLED},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Import *import = imported_file(cases[i].path);
        assert_int_equal(import_item(import, cases[i].index)->trace->first_error,
                         cases[i].first_error);
        import_free(import);
    }
}

TEST(an_ending_gets_no_children_and_counts_its_samples)
{
    Import *import = imported_text("{\"problem\":\"P\",\"steps\":[[\"It is 2.\"],"
                                   "[\"It is 2.\",\"No, 3.\"],[\"it is 2\"]]}",
                                   NULL);
    assert_true(import_has_one_problem(import));
    assert_int_equal(assert_tree(import, 1, "1<0 It is 2. =2 x2\n2<0 It is 2.\n3<2 No, 3. =3\n"),
                     3);
    import_free(import);
}

TEST(the_chosen_solution_keeps_its_own_labels)
{
    Import *import = imported_text("{\"problem\":\"P\",\"steps\":[\"a\",\"#### 1\"],\"label\":0}\n"
                                   "{\"problem\":\"P\",\"steps\":[\"a\",\"#### 2\"],\"label\":1}",
                                   NULL);
    assert_int_equal(assert_tree(import, 0, "1<0 a wrong\n2<1 #### 1 =1\n3<1 #### 2 =2 wrong\n"),
                     1);
    assert_int_equal(assert_tree(import, 1, "1<0 a right\n2<1 #### 1 =1\n3<1 #### 2 =2 wrong\n"),
                     3);
    import_free(import);
}

TEST(an_item_is_found_by_id_and_then_by_its_rows_position)
{
    Import *import =
        imported_text("{\"id\":\"x\",\"problem\":\"P\",\"response\":[\"a\",\"b\"]}\n"
                      "{\"id\":0,\"problem\":\"Q\",\"response\":\"c\"}\n"
                      "{\"id\":12345678901234567890,\"problem\":\"Q\",\"response\":null}",
                      NULL);
    static const char *const names[] = {"x", "x/1", "0", "12345678901234567890"};
    size_t index;
    Error error;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_true(import_find(import, names[i], &index, &error));
        assert_int_equal(index, i);
    }
    assert_true(import_find(import, "2", &index, &error));
    assert_int_equal(index, 3);
    assert_false(import_find(import, "3", &index, &error));
    assert_contains(error.message, "0 to 2");
    assert_false(import_has_one_problem(import));
    import_free(import);
}

TEST(fields_can_be_named)
{
    static const char row[] =
        "{\"q\":{\"text\":\"P\"},\"chain\":[\"a\",\"\"],\"ok\":true,\"bad\":1}";
    Import *import = imported_text(row, "problem=q.text,steps=chain,gold=ok,label=bad");
    assert_string_equal(import_item(import, 0)->problem, "P");
    assert_string_equal(import_item(import, 0)->gold, "yes");
    assert_string_equal(import_item(import, 0)->summary, "2 steps, step 2 wrong");
    import_free(import);

    Error error;
    assert_null(imported_bytes(row, strlen(row), "problem=q.text,steps=chian", &error));
    assert_contains(error.message, "`chian`");
    assert_null(imported_bytes(row, strlen(row), "stesp=chain", &error));
    assert_contains(error.message, "FIELD=NAME");
}

TEST(a_chat_gives_an_item_for_each_question)
{
    Import *import = imported_file(SAMPLES "chat.jsonl");
    assert_tree(import, 1, "1<0 4 + 4 = 8\n2<1 The answer is 8. =8\n");
    assert_null(import_item(import, 1)->gold);
    assert_string_equal(import_item(import, 2)->id, "1/1");
    assert_string_equal(import_item(import, 2)->problem, "And again?");
    assert_string_equal(import_item(import, 2)->gold, "16");
    import_free(import);
}

static void assert_steps(const char *text, const char *problem, const char *expected)
{
    Import *import = imported_text(text, NULL);
    const Trace *trace = import_item(import, 0)->trace;
    Text steps = {0};
    for (size_t i = 0; i < trace->step_count; i++)
        text_addf(&steps, "%s%s", i ? "|" : "", trace->steps[i]);
    assert_string_equal(text_string(&steps), expected);
    assert_string_equal(trace->problem, problem);
    text_free(&steps);
    import_free(import);
}

TEST(plain_text_may_begin_with_its_problem)
{
    assert_steps("Q: Why?\nA: First 1.\nThen 2.", "Why?", "First 1.|Then 2.");
    assert_steps("Q: Why?\nFirst 1.\nThen 2.\nA: 2\n", "Why?", "First 1.|Then 2.|A: 2");
    assert_steps("Problem: One.\nTwo?\n\nSo 3.\nAnswer: 3", "One.\nTwo?", "So 3.|Answer: 3");
    assert_steps("**Question:** One.\n\nTwo?\n**Solution:** So 3.", "One.\n\nTwo?", "So 3.");
    assert_steps("Question: Why?\nStep 1: a\nStep 2: b", "Why?", "Step 1: a|Step 2: b");
    assert_steps("\x1B[1mQ:\x1B[0m\u00A0Why?\nSo.", "Why?", "So.");
    assert_steps("Why? <think>So.</think>", "Why?", "So.");
    assert_steps("[1, 2] has 2 items, so it is even.", NO_PROBLEM,
                 "[1, 2] has 2 items, so it is even.");
    assert_steps("First, add 1\nThen, add 2", NO_PROBLEM, "First, add 1|Then, add 2");
}

TEST(a_step_keeps_its_code_and_mathematics_whole)
{
    assert_steps("We get:\n\\[\nx = 1\n\n\\]\nSo x is 1.", NO_PROBLEM,
                 "We get:\n\\[\nx = 1\n\n\\]|So x is 1.");
    assert_steps("Run it.\n```\na\n\nb\n```\nDone.", NO_PROBLEM, "Run it.|```\na\n\nb\n```|Done.");
    assert_steps("### Plan\n1. Add\n   up\n2. Halve\n3. Stop", NO_PROBLEM,
                 "### Plan\n1. Add\n   up|2. Halve|3. Stop");
    assert_steps("Mr. Li left the U.S. Navy. It cost $1.50. Fine.", NO_PROBLEM,
                 "Mr. Li left the U.S. Navy.|It cost $1.50.|Fine.");
    assert_steps("先加一。再乘二。", NO_PROBLEM, "先加一。|再乘二。");
}

TEST(one_long_thought_is_cut_to_size_and_has_no_answer_until_it_ends)
{
    for (int sentences = 200; sentences <= 20000; sentences *= 100) {
        Text text = {0};
        text_add(&text, "<think>");
        for (int i = 0; i < sentences; i++)
            text_addf(&text, "Perhaps the count is %d after all. ", i);
        Import *import = imported_text(text.data, NULL);
        const Trace *trace = import_item(import, 0)->trace;
        assert_in_range(trace->step_count, 10, MIN_OF(sentences / 5, 500));
        assert_true(string_ends(trace->steps[0], "after all."));
        assert_null(trace->answer);
        import_free(import);
        text_free(&text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_sample_gives_its_problem_gold_and_tree),
        cmocka_unit_test(a_trace_is_clean_only_where_the_file_says_so),
        cmocka_unit_test(an_ending_gets_no_children_and_counts_its_samples),
        cmocka_unit_test(the_chosen_solution_keeps_its_own_labels),
        cmocka_unit_test(an_item_is_found_by_id_and_then_by_its_rows_position),
        cmocka_unit_test(fields_can_be_named),
        cmocka_unit_test(a_chat_gives_an_item_for_each_question),
        cmocka_unit_test(plain_text_may_begin_with_its_problem),
        cmocka_unit_test(a_step_keeps_its_code_and_mathematics_whole),
        cmocka_unit_test(one_long_thought_is_cut_to_size_and_has_no_answer_until_it_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
