#include "search/batch/eval/scoreboard.h"

#include "search/answers/answer.h"

#include <math.h>
#include <string.h>

enum { MOST_LABELS = 26 };

typedef struct {
    const char *name;
    int64_t wanted, given, hits;
} Class;

typedef VEC(Class) Classes;

static Class *class_of(const Classes *classes, const char *answer)
{
    VEC_EACH(class, classes)
        if (answer && answer_equal(class->name, answer))
            return class;
    return NULL;
}

/* The right answers are labels if none holds a digit, and they are few and recur. */
static bool find_classes(const Entrant *entrant, const Outcomes *outcomes, Classes *classes)
{
    size_t count = 0;
    VEC_EACH(position, &entrant->positions) {
        const Outcome *outcome = outcomes_find_graded(outcomes, entrant->name, *position);
        if (!outcome)
            continue;
        if (!outcome->gold || strpbrk(outcome->gold, "0123456789") || classes->count > MOST_LABELS)
            return false;
        if (!class_of(classes, outcome->gold))
            VEC_PUSH(classes, (Class){outcome->gold});
        count++;
    }
    return classes->count < count;
}

/* The mean F1 of the labels that are right for some problem. */
static double macro_f1(const Entrant *entrant, const Outcomes *outcomes)
{
    Classes classes = {0};
    double sum = find_classes(entrant, outcomes, &classes) ? 0 : NAN;
    for (size_t i = 0; !isnan(sum) && i < entrant->positions.count; i++) {
        const Outcome *outcome =
            outcomes_find_graded(outcomes, entrant->name, entrant->positions.at[i]);
        Class *wanted = outcome ? class_of(&classes, outcome->gold) : NULL;
        if (!wanted)
            continue;
        Class *given = outcome->grade == GRADE_RIGHT ? wanted : class_of(&classes, outcome->label);
        wanted->wanted++;
        wanted->hits += outcome->grade == GRADE_RIGHT;
        if (given)
            given->given++;
    }
    VEC_EACH(class, &classes)
        sum += 2 * (double)class->hits / (double)(class->wanted + class->given) /
               (double)classes.count;
    VEC_FREE(&classes);
    return sum;
}

/* `count` includes this outcome. */
static void update_means(double *means, const Outcome *outcome, int64_t count)
{
    for (Effort effort = 0; effort < EFFORT_COUNT; effort++)
        means[effort] += (outcome->efforts[effort] - means[effort]) / (double)count;
}

static Repair repair_of(const Outcome *outcome)
{
    if (outcome->grade == GRADE_RIGHT)
        return outcome->was_right ? REPAIR_STILL_RIGHT : REPAIR_FIXED;
    return outcome->was_right ? REPAIR_BROKEN : REPAIR_STILL_WRONG;
}

static void add_standing(Scoreboard *board, const Entrant *entrant, const Outcomes *outcomes)
{
    Standing standing = {entrant->name, .macro_f1 = macro_f1(entrant, outcomes)};
    VEC_EACH(position, &entrant->positions) {
        const Outcome *outcome = outcomes_find(outcomes, entrant->name, *position);
        if (!outcome) {
            standing.missing++;
        } else if (outcome->grade == GRADE_ERROR) {
            standing.errors++;
        } else {
            update_means(standing.means, outcome, ++standing.graded);
            standing.right += outcome->grade == GRADE_RIGHT;
            standing.unanswered += outcome->grade == GRADE_UNANSWERED;
            standing.repairs[repair_of(outcome)] += outcome->repair;
            board->repairs |= outcome->repair;
        }
    }
    standing.accuracy = stats_share(standing.right, standing.graded);
    board->errors += standing.errors;
    board->missing += standing.missing;
    VEC_PUSH(&board->standings, standing);
}

static Comparison compare(const Entrant *subject, const Entrant *baseline, const Outcomes *outcomes)
{
    Comparison comparison = {subject->name, baseline->name};
    VEC_EACH(position, &subject->positions) {
        const Outcome *ours = outcomes_find_graded(outcomes, subject->name, *position);
        const Outcome *theirs = outcomes_find_graded(outcomes, baseline->name, *position);
        if (!ours || !theirs)
            continue;
        comparison.count++;
        comparison.wins += ours->grade == GRADE_RIGHT && theirs->grade != GRADE_RIGHT;
        comparison.losses += ours->grade != GRADE_RIGHT && theirs->grade == GRADE_RIGHT;
        update_means(comparison.means, ours, comparison.count);
        update_means(comparison.baseline_means, theirs, comparison.count);
    }
    comparison.difference = stats_difference(comparison.wins, comparison.losses, comparison.count);
    return comparison;
}

/* Merges the entrants' positions, each of which rise. */
static void list_outcomes(Scoreboard *board, const Outcomes *outcomes)
{
    const Entrant *entrants = board->plan->entrants.at;
    size_t count = board->plan->entrants.count, *cursors = alloc_zeroed(count, sizeof *cursors);
    for (;;) {
        size_t next = count, least = SIZE_MAX;
        for (size_t i = 0; i < count; i++) {
            if (cursors[i] < entrants[i].positions.count &&
                entrants[i].positions.at[cursors[i]] < least) {
                least = entrants[i].positions.at[cursors[i]];
                next = i;
            }
        }
        if (next == count)
            break;
        cursors[next]++;
        const Outcome *outcome = outcomes_find(outcomes, entrants[next].name, least);
        if (outcome)
            VEC_PUSH(&board->outcomes, outcome);
    }
    free(cursors);
}

Scoreboard scoreboard_make(const Plan *plan, const Outcomes *outcomes)
{
    Scoreboard board = {plan};
    VEC_EACH(entrant, &plan->entrants)
        add_standing(&board, entrant, outcomes);
    VEC_EACH(pair, &plan->pairs) {
        Comparison comparison = compare(&plan->entrants.at[pair->subject],
                                        &plan->entrants.at[pair->baseline], outcomes);
        if (comparison.count)
            VEC_PUSH(&board.comparisons, comparison);
    }
    list_outcomes(&board, outcomes);
    for (size_t shard = 1, held = 0; shard <= plan->shard_count; shard++) {
        if (held < plan->shards.count && plan->shards.at[held] == shard)
            held++;
        else
            VEC_PUSH(&board.absent_shards, shard);
    }
    return board;
}

void scoreboard_free(Scoreboard *board)
{
    VEC_FREE(&board->standings);
    VEC_FREE(&board->comparisons);
    VEC_FREE(&board->outcomes);
    VEC_FREE(&board->absent_shards);
}
