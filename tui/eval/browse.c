#include "tui/eval/browse.h"

#include "search/base/words.h"
#include "sessions/item.h"
#include "sessions/run_folder.h"
#include "tui/output.h"

#include <string.h>

enum { LISTED_BYTES = 80 };

/* Empties `text`. */
static const char *keep(Roll *roll, Text *text)
{
    const char *kept = arena_string(&roll->arena, text_string(text));
    text_free(text);
    return kept;
}

bool roll_read(Roll *roll, const char *path, Error *error)
{
    if (!run_folder_read(path, &roll->plan, &roll->outcomes, error))
        return false;
    roll->board = scoreboard_make(&roll->plan, &roll->outcomes);
    roll->sorted = eval_worst_first(&roll->board);
    size_t failures = 0;
    Text text = {0};
    for (const Outcome **at = roll->sorted; *at; at++) {
        bool several = roll->plan.entrants.count > 1;
        text_addf(&text, "%s%s%s", (*at)->id, several ? "/" : "", several ? (*at)->variant : "");
        const char *name = keep(roll, &text);
        eval_add_verdict(&text, *at);
        VEC_PUSH(&roll->menu.choices, (Choice){name, keep(roll, &text), (*at)->problem});
        failures += (*at)->grade != GRADE_RIGHT;
    }
    text_addf(&text, "%s: searches of %s, %zu failure%s first", path, roll->plan.title, failures,
              plural(failures));
    roll->menu.title = keep(roll, &text);
    menu_narrow(&roll->menu);
    return roll->menu.choices.count || fail(error, "no search in %s has ended yet", path);
}

/* By `name` alone, or followed by /VARIANT. */
static bool is_named(const Outcome *outcome, const char *name, const char *item)
{
    const char *rest = string_starts(item, name) ? item + strlen(name) : "?";
    return !*rest || (*rest == '/' && string_equal(rest + 1, outcome->variant));
}

bool roll_find(const Roll *roll, const char *item, size_t *index, Error *error)
{
    ItemSearch search = {item};
    for (size_t i = 0; roll->sorted[i]; i++) {
        const Outcome *outcome = roll->sorted[i];
        char *position = string_format("@%zu", outcome->position);
        bool named = is_named(outcome, outcome->id, item) || is_named(outcome, position, item);
        free(position);
        if (named && !search.matches)
            *index = i;
        if (named)
            item_consider(&search, item, outcome->position);
    }
    if (search.matches)
        return item_conclude(&search, "that run", SIZE_MAX, &(size_t){0}, error);
    return fail(error, "there is no search `%s`; give ID or ID/VARIANT, as --plain lists them",
                item);
}

const char *roll_session(const Roll *roll, size_t index)
{
    const char *path = json_string(roll->sorted[index]->json, "session");
    return path ? path : "";
}

void roll_print(const Roll *roll, bool json)
{
    for (size_t i = 0; i < roll->menu.choices.count; i++) {
        const Choice *choice = &roll->menu.choices.at[i];
        Text problem = {0};
        words_add_line(&problem, choice->text, LISTED_BYTES);
        if (json)
            output_json(roll->sorted[i]->json);
        else
            output_line("%-20s %-24s %s", choice->name, choice->note, text_string(&problem));
        text_free(&problem);
    }
}

void roll_free(Roll *roll)
{
    menu_free(&roll->menu);
    free((void *)roll->sorted);
    scoreboard_free(&roll->board);
    outcomes_free(&roll->outcomes);
    plan_free(&roll->plan);
    arena_free(&roll->arena);
}
