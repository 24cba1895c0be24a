/* The tables of domains and scorers, and the checking of settings. To add one, add a row. */
#pragma once

#include "search/core/scorer.h"
#include "search/engine/methods.h"

extern const Scorer *const scorer_table[SCORER_COUNT];

const Domain *domain_find(const char *name, Error *error);

/* Reads a value of the `prm` option. With a domain, it also checks that each scorer suits it. */
bool scorers_parse(const char *list, const Domain *domain, Scorers *scorers, Error *error);

/* Checks one setting, against `domain` too unless that is NULL, and adds it to `list` with the
 * others that it implies. */
bool settings_add(SettingList *list, const Domain *domain, Setting setting, Error *error);

/* The same, where the name `memory` stands for both heuristics and fallacies. */
bool settings_add_word(SettingList *list, const Domain *domain, Setting setting, Error *error);

/* The options of a new search in `domain`: its defaults, then `list`, which has been checked. */
Options options_for(const Domain *domain, const SettingList *list);

/* Whether a search with these options would ever ask the model at that seat. */
bool options_use_seat(const Options *options, const Domain *domain, Seat seat);
