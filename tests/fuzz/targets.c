#include "tests/fuzz/fuzz.h"

#define SAMPLES "tests/unit/samples/"

const Target fuzz_targets[] = {
    {"stream", fuzz_stream, 2000},
    {"sieve", fuzz_sieve, 2000},
    {"server", fuzz_server, 1000},
    {"reply", fuzz_reply, 1000},
    {"gguf", fuzz_gguf, 1000},
    {"session", fuzz_session, 100, "examples/{hens,pencils,shirts}.jsonl"},
    {"event", fuzz_event, 300, "tests/fuzz/seeds/session.txt"},
    {"evaluation", fuzz_evaluation, 300},
    {"import", fuzz_import, 1000,
     "{" SAMPLES "{*.json*,*.txt,rstar/*/*},examples/wrong-solution.jsonl}"},
    {"follow", fuzz_follow, 500, SAMPLES "search_log.jsonl"},
    {"set", fuzz_set, 1000, SAMPLES "{plain,qwen}.jsonl"},
    {"sheet", fuzz_sheet, 1000},
    {"corpus", fuzz_corpus, 100, SAMPLES "README.md"},
    {"json", fuzz_json, 2000, SAMPLES "{export,processbench}.json"},
    {"answer", fuzz_answer, 2000},
    {"arithmetic", fuzz_arithmetic, 2000},
    {"puzzle", fuzz_puzzle, 1000},
    {"world", fuzz_world, 1000},
    {"command", fuzz_command, 1000},
    {"condition", fuzz_condition, 1000},
    {"config", fuzz_config, 500},
    {"lesson", fuzz_lesson, 200, "examples/lessons/*"},
    {"flags", fuzz_flags, 1000},
    {"parcel", fuzz_parcel, 60, "examples/starter-bank.jsonl"},
    {"bank", fuzz_bank, 40, SAMPLES "bank_1.sql"},
    {"form", fuzz_form, 1000},
    {NULL},
};
