/* The importers, by family. import.c has the table that tells which one reads a row. */
#pragma once

#include "sessions/import/intake.h"
#include "sessions/import/linker.h"

/* Reads `intake->row`; or, for a format that spreads one tree over its rows, all of them. */
typedef bool ReadRow(Intake *intake, Error *error);

/* traces.c: finished solutions. */
ReadRow read_processbench, read_bigbench_mistake, read_mr_gsm8k, read_autorace, read_gsm8k_models,
    read_qwen_samples, read_plain_trace, read_worked_solution;
bool has_step_label(const cJSON *row);
bool has_response(const cJSON *row);
bool has_worked_solution(const cJSON *row);

/* prm800k.c: a solution with rated alternatives to its steps. */
ReadRow read_prm800k;

/* chat.c, prose.c: a model's reply as it was written. */
ReadRow read_chat;
bool has_messages(const cJSON *row);
bool read_prose(Intake *intake, const char *text, Error *error);

/* trees.c: a tree in one row. */
ReadRow read_tree_of_thoughts, read_openr;

/* nodes.c: a list of nodes in one row, or a node in each. */
ReadRow read_rstar_math, read_treequest, read_node_list, read_node_rows;

/* Moves the nodes to the draft and frees the linker. `ok` is whether all went well so far. */
bool finish_linked(Intake *intake, Draft *draft, Linker *linker, bool ok, Error *error);

/* treelog.c: llm-reasoners' snapshots. */
ReadRow read_treelog;

/* rstar.c: paths from the root, in a folder of files or in the rows of one. The messages of
 * read_rstar_run() name their own place. */
ReadRow read_rstar_paths;
bool is_rstar_run(const char *path);
bool read_rstar_run(Intake *intake, Error *error);
