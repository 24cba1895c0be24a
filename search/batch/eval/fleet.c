#include "search/batch/eval/fleet.h"

#include "search/batch/eval/voyage.h"

#include <poll.h>

enum {
    MOST_FAILURES = 3,      /* of one search */
    MOST_LOST_IN_A_ROW = 8, /* searches, before it is taken that none can succeed */
    CHECK_MS = 10,
};

struct Fleet {
    FleetSetup setup;
    VEC(Voyage *) voyages; /* oldest first */
    FleetStatus status;
    int lost_in_a_row;
};

Fleet *fleet_new(const FleetSetup *setup)
{
    Fleet *fleet = NEW(Fleet);
    fleet->setup = *setup;
    return fleet;
}

static void count_ending(Fleet *fleet, TaskEnd end, const char *fault)
{
    if (end != TASK_CUT)
        fleet->lost_in_a_row = end == TASK_FAILED ? fleet->lost_in_a_row + 1 : 0;
    if (fleet->lost_in_a_row == MOST_LOST_IN_A_ROW && !fleet->status.fault.kind)
        fail_system(&fleet->status.fault, "%d searches failed in a row; the last: %s",
                    MOST_LOST_IN_A_ROW, fault);
}

static void retire(Fleet *fleet, size_t index, TaskEnd end)
{
    Voyage *voyage = fleet->voyages.at[index];
    VEC_REMOVE(&fleet->voyages, &fleet->voyages.at[index]);
    fleet->status.searching--;
    const State *state = voyage_end(voyage, &end);
    if (end == TASK_DONE || (voyage->failures && !voyage->task.failed_before))
        count_ending(fleet, end, voyage->fault);
    fleet->setup.report(fleet->setup.context, &voyage->task, end, state, voyage->fault);
    voyage_free(voyage);
}

/* Whether the limit on tokens leaves room for the next call of every search, and for `more`. */
static bool can_afford(const Fleet *fleet, int64_t more)
{
    int64_t tokens = fleet->status.tokens + more;
    VEC_EACH(voyage, &fleet->voyages)
        tokens += (*voyage)->reserve;
    return !fleet->setup.total_tokens || tokens <= fleet->setup.total_tokens;
}

static bool has_stranded(const Fleet *fleet)
{
    VEC_EACH(voyage, &fleet->voyages)
        if (!(*voyage)->replica)
            return true;
    return false;
}

bool fleet_offer(Fleet *fleet, Task task)
{
    const FleetSetup *setup = &fleet->setup;
    FleetStatus *status = &fleet->status;
    if (status->fault.kind || status->out_of_tokens || has_stranded(fleet))
        return false;
    if (!can_afford(fleet, voyage_first_reserve(&task))) {
        status->out_of_tokens = !fleet->voyages.count;
        return false;
    }
    Replica *replica =
        replicas_take(setup->replicas, task.cast, task.options.parallel, setup->parallel, NULL);
    if (!replica)
        return false;
    Error error;
    Voyage *voyage =
        setup->prepare(setup->context, &task, &error) ? voyage_begin(&task, replica, &error) : NULL;
    if (!voyage) {
        status->fault = error;
        replica_release(replica, task.options.parallel, NULL);
        setup->report(setup->context, &task, TASK_CUT, NULL, NULL);
        return false;
    }
    VEC_PUSH(&fleet->voyages, voyage);
    status->searching++;
    return true;
}

static void wait_for_news(Fleet *fleet, int ms)
{
    size_t count = fleet->voyages.count;
    struct pollfd *waits = alloc_zeroed(count + 1, sizeof *waits);
    for (size_t i = 0; i < count; i++)
        waits[i] = (struct pollfd){engine_fd(fleet->voyages.at[i]->engine), POLLIN, 0};
    poll(waits, count, replicas_poll(fleet->setup.replicas, 0) ? MIN_OF(ms, CHECK_MS) : ms);
    free(waits);
}

/* Returns whether the voyage is still in the list. */
static bool tend(Fleet *fleet, size_t index)
{
    const FleetSetup *setup = &fleet->setup;
    FleetStatus *status = &fleet->status;
    Voyage *voyage = fleet->voyages.at[index];
    if (voyage_hear(voyage, &status->calls, &status->tokens)) {
        retire(fleet, index, TASK_DONE);
        return false;
    }
    if (voyage->replica)
        return true;
    if (voyage->failures >= MOST_FAILURES || status->fault.kind) {
        retire(fleet, index, TASK_FAILED);
        return false;
    }
    Replica *replica = replicas_take(setup->replicas, voyage->task.cast,
                                     voyage->task.options.parallel, setup->parallel, voyage->left);
    if (replica)
        voyage_move(voyage, replica);
    return true;
}

void fleet_work(Fleet *fleet, int ms)
{
    FleetStatus *status = &fleet->status;
    wait_for_news(fleet, ms);
    if (!status->fault.kind)
        replicas_are_lost(fleet->setup.replicas, &status->fault);
    for (size_t i = 0; i < fleet->voyages.count;)
        i += tend(fleet, i);
    while (fleet->voyages.count && !can_afford(fleet, 0)) {
        status->out_of_tokens = true;
        retire(fleet, fleet->voyages.count - 1, TASK_CUT);
    }
}

const FleetStatus *fleet_status(const Fleet *fleet)
{
    return &fleet->status;
}

void fleet_free(Fleet *fleet)
{
    while (fleet->voyages.count)
        retire(fleet, fleet->voyages.count - 1, TASK_CUT);
    VEC_FREE(&fleet->voyages);
    free(fleet);
}
