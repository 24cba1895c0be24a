/* The public files, which are not in the repository. $PRISM_TEST_DATA names their folder. */
#include "tests/unit/unit.h"

#include "search/answers/answer.h"
#include "tests/unit/imported.h"

typedef struct {
    size_t items, golds, wrong, clean;
    size_t size; /* steps of solutions and nodes of trees; 0 where prism cuts the steps itself */
} Totals;

static Import *public_file(const char *name)
{
    const char *folder = getenv("PRISM_TEST_DATA");
    if (!folder) {
        print_message("set PRISM_TEST_DATA to the folder of public traces/ and trees/\n");
        skip();
    }
    char *path = string_format("%s/%s", folder, name);
    Import *import = imported_file(path);
    free(path);
    return import;
}

static void count_item(const Import *import, size_t index, Totals *totals)
{
    const Item *item = import_item(import, index);
    totals->items++;
    totals->golds += item->gold != NULL;
    if (item->trace) {
        totals->wrong += item->trace->first_error >= 0;
        totals->clean += item->trace->first_error == TRACE_CLEAN;
        totals->size += item->trace->step_count;
        return;
    }
    GraftList grafts = {0};
    import_tree(import, index, &grafts);
    VEC_EACH(graft, &grafts)
        totals->size += graft->id != GRAFT_ROOT;
    grafts_free(&grafts);
}

TEST(every_public_file_has_its_items_golds_and_labels)
{
    static const struct {
        const char *name;
        Totals totals;
    } files[] = {
        {"traces/autorace_strategyqa.jsonl", {200, 200, 0, 71}},
        {"traces/bbm_multistep_arithmetic.jsonl", {150, 150, 115, 35, 739}},
        {"traces/gsm8k_model_solutions.jsonl", {2640, 2640}},
        {"traces/math_qwen_8samples.jsonl", {400, 400}},
        {"traces/mr_gsm8k_subset.json", {326, 326, 326, 0, 2558}},
        {"traces/prm800k_samples.jsonl", {6, 5, 1, 4, 51}},
        {"traces/processbench_gsm8k.json", {400, 0, 207, 193, 2082}},
        {"traces/processbench_math.json", {1000, 0, 594, 406, 6505}},
        {"trees/openr_omegaprm_tree.jsonl", {3, 3, .size = 254}},
        {"trees/rstar_gsm8k_mistral7b", {1, 1, .size = 85}},
        {"trees/tot_game24_gpt4_bfs.json", {100, .size = 8394}},
        {"problems/gsm8k_test.jsonl", {1319, 1319}},
        {"problems/math500.jsonl", {500, 500}},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Import *import = public_file(files[i].name);
        Totals found = {0};
        for (size_t index = 0; index < import_count(import); index++)
            count_item(import, index, &found);
        found.size = files[i].totals.size ? found.size : 0;
        if (memcmp(&found, &files[i].totals, sizeof found) != 0)
            fail_msg("%s has %zu items, %zu golds, %zu wrong, %zu clean and a size of %zu",
                     files[i].name, found.items, found.golds, found.wrong, found.clean, found.size);
        import_free(import);
    }
}

TEST(gsm8k_answers_and_golds_give_the_published_verdicts)
{
    Import *import = public_file("traces/gsm8k_model_solutions.jsonl");
    for (size_t i = 0; i < import_count(import); i++) {
        const Item *item = import_item(import, i);
        const cJSON *solution = json_member(item->row, strchr(item->id, '/') + 1);
        bool correct = item->trace->answer && answer_equal(item->trace->answer, item->gold);
        if (correct != (bool)cJSON_IsTrue(json_member(solution, "is_correct")))
            fail_msg("%s is graded otherwise against %s", item->id, item->gold);
    }
    import_free(import);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_public_file_has_its_items_golds_and_labels),
        cmocka_unit_test(gsm8k_answers_and_golds_give_the_published_verdicts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
