#include "search/batch/eval/replicas.h"

#include "search/base/clock.h"

enum { RECHECK_MS = 5000, SET_ASIDE_MS = 60000, MOST_STRIKES = 3, USUAL_SLOTS = 4 };

struct Replicas {
    VEC(Replica *) list;
    Client *client;
    ClientLimits limits;
    ReplicaWatcher *watch;
    void *context;
    size_t casts;
    char **models; /* each cast's main one, as the first replica to be up named it */
};

Replicas *replicas_new(size_t casts, ClientLimits limits, ReplicaWatcher *watch, void *context)
{
    Replicas *replicas = NEW(Replicas);
    *replicas = (Replicas){.client = client_new(),
                           .limits = limits,
                           .watch = watch,
                           .context = context,
                           .casts = casts,
                           .models = (char **)alloc_zeroed(casts, sizeof(char *))};
    return replicas;
}

void replicas_free(Replicas *replicas)
{
    if (!replicas)
        return;
    client_free(replicas->client);
    VEC_EACH(replica, &replicas->list)
        free(*replica);
    VEC_FREE(&replicas->list);
    for (size_t cast = 0; cast < replicas->casts; cast++)
        free(replicas->models[cast]);
    free((void *)replicas->models);
    free(replicas);
}

void replicas_add(Replicas *replicas, Endpoint *const *endpoints)
{
    Replica *replica = NEW(Replica);
    *replica = (Replica){replicas, endpoints};
    VEC_PUSH(&replicas->list, replica);
}

static void conclude(Replica *replica, Health health)
{
    bool news =
        replica->health != health && (replica->health != REPLICA_CHECKING || health != REPLICA_UP);
    replica->health = health;
    replica->place = 0;
    replica->due = clock_ms() + RECHECK_MS;
    if (news)
        replica->all->watch(replica->all->context, replica);
}

static void on_met(void *context, const ChatReply *reply)
{
    Replica *replica = context;
    replica->meeting = NULL;
    replica->place++;
    if (reply->outcome == CHAT_FAILED) {
        replica->fault = reply->error;
        conclude(replica, REPLICA_DOWN);
    }
}

static bool has_the_models(Replica *replica)
{
    for (size_t cast = 0; cast < replica->all->casts; cast++) {
        const Endpoint *endpoint = replica_cast(replica, cast)[ROLE_POLICY];
        char **model = &replica->all->models[cast];
        if (endpoint && !*model)
            *model = alloc_string(endpoint_model(endpoint));
        if (endpoint && !string_equal(endpoint_model(endpoint), *model))
            return fail(&replica->fault,
                        "%s serves %s, and another replica %s; name one with --model",
                        endpoint_place(endpoint), endpoint_model(endpoint), *model);
    }
    return true;
}

static bool needs_meeting(const Replica *replica, size_t place)
{
    for (size_t earlier = 0; earlier < place; earlier++)
        if (replica->endpoints[earlier] == replica->endpoints[place])
            return false;
    return replica->endpoints[place] != NULL;
}

static void check(Replica *replica)
{
    static const ChatListener listener = {.done = on_met};
    Replicas *all = replica->all;
    while (replica->place < all->casts * SEAT_COUNT && !needs_meeting(replica, replica->place))
        replica->place++;
    if (replica->place < all->casts * SEAT_COUNT)
        replica->meeting = client_meet(all->client, replica->endpoints[replica->place],
                                       &all->limits, &listener, replica);
    else
        conclude(replica, has_the_models(replica) ? REPLICA_UP : REPLICA_FOREIGN);
}

bool replicas_poll(Replicas *replicas, int ms)
{
    bool meeting = false;
    VEC_EACH(slot, &replicas->list) {
        Replica *replica = *slot;
        if (replica->health != REPLICA_UP && !replica->meeting && clock_ms() >= replica->due)
            check(replica);
        meeting |= replica->meeting != NULL;
    }
    if (meeting)
        client_poll(replicas->client, ms);
    return meeting;
}

const Replica *replicas_find(const Replicas *replicas, Health health)
{
    VEC_EACH(replica, &replicas->list)
        if ((*replica)->health == health)
            return *replica;
    return NULL;
}

bool replicas_are_lost(const Replicas *replicas, Error *error)
{
    if (replicas_find(replicas, REPLICA_UP) || replicas_find(replicas, REPLICA_CHECKING))
        return false;
    *error = replicas->list.at[0]->fault;
    return true;
}

/* Past a server's slots, requests would wait there until they timed out. */
static bool has_room(const Replica *replica, size_t cast, int64_t load, int64_t most)
{
    const Endpoint *endpoint = replica_cast(replica, cast)[ROLE_POLICY];
    int64_t slots = endpoint ? endpoint_slots(endpoint) : 0;
    if (!slots)
        slots = most ? most : USUAL_SLOTS;
    return replica->health == REPLICA_UP && (!replica->load || replica->load + load <= slots);
}

static bool has_other_up(const Replica *replica)
{
    VEC_EACH(other, &replica->all->list)
        if (*other != replica && (*other)->health == REPLICA_UP)
            return true;
    return false;
}

Replica *replicas_take(Replicas *replicas, size_t cast, int64_t load, int64_t most,
                       const Replica *shunned)
{
    Replica *best = NULL;
    int64_t total = 0;
    VEC_EACH(replica, &replicas->list) {
        total += (*replica)->load;
        if (has_room(*replica, cast, load, most) &&
            (*replica != shunned || !has_other_up(shunned)) &&
            (!best || (*replica)->load < best->load))
            best = *replica;
    }
    if (!best || (most && total && total + load > most))
        return NULL;
    best->load += load;
    return best;
}

void replica_release(Replica *replica, int64_t load, const char *fault)
{
    replica->load -= load;
    replica->strikes = fault ? replica->strikes + 1 : 0;
    if (!fault || replica->health != REPLICA_UP)
        return;
    replica->health = REPLICA_CHECKING;
    replica->due = 0;
    if (replica->strikes >= MOST_STRIKES && has_other_up(replica)) {
        fail_system(&replica->fault, "%s", fault);
        conclude(replica, REPLICA_DOWN);
        replica->due = clock_ms() + SET_ASIDE_MS;
    }
}
