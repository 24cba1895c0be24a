/* Each returns the exit status; or EXIT_ON_ERROR, for main() to report `error`. */
#pragma once

#include "tui/flags.h"

enum { EXIT_ON_ERROR = -1, EXIT_DONE = 0, EXIT_NO_ANSWER = 1 };

int explore_run(Invocation *invocation, Error *error);
int explore_bank(Invocation *invocation, Error *error); /* `prism memory`, on a screen */
int open_run(Invocation *invocation, Error *error);
int solve_run(Invocation *invocation, Error *error);
int sessions_run(Invocation *invocation, Error *error);
int teach_run(Invocation *invocation, Error *error);
int memory_run(Invocation *invocation, Error *error);
int audit_run(Invocation *invocation, Error *error);
int eval_run(Invocation *invocation, Error *error);
int export_run(Invocation *invocation, Error *error);
int train_run(Invocation *invocation, Error *error);
int doctor_run(Invocation *invocation, Error *error);
