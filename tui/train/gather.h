/* Training examples from whatever the command line names. */
#pragma once

#include "search/train/dataset.h"
#include "tui/flags.h"

/* Reads the operands after the first: sessions, folders of them, evaluations' folders and other
 * tools' files. With none, it reads the saved sessions that used a model. It heeds --gold,
 * --exclude, --fields and --pairing. Free the dataset even on failure. */
bool gather_examples(const Invocation *invocation, Aim aim, Dataset *dataset, Error *error);
