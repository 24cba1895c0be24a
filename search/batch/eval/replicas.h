/* Servers that can stand in for one another, and which of them are up. A search stays on one, so
 * that its prompts meet that server's prefix cache, until it fails there.
 *
 *     CHECKING ──▶ UP ── a search failed ──▶ CHECKING ──▶ DOWN ── it answers again ──▶ UP
 *
 * A cast is a model for each seat. Every replica has the same casts, and a search uses one of them.
 * All of this is for one thread. The searches get copies of the endpoints. */
#pragma once

#include "search/core/scorer.h"
#include "search/llm/client.h"

typedef struct Replicas Replicas;

typedef enum {
    REPLICA_CHECKING,
    REPLICA_UP,
    REPLICA_DOWN,
    REPLICA_FOREIGN /* it has another model */
} Health;

typedef struct {
    Replicas *all;
    Endpoint *const *endpoints; /* by cast and then by seat; NULL where no model is needed */
    Health health;
    Error fault;  /* why it is down */
    int64_t load; /* the requests that its searches may have in flight */
    int strikes;  /* the searches that have failed there in a row */

    Transfer *meeting;
    size_t place; /* of the endpoint that is being met */
    int64_t due;  /* when it is to be asked again, by the clock */
} Replica;

/* Hears when a replica drops out, and when it comes back. */
typedef void ReplicaWatcher(void *context, const Replica *replica);

Replicas *replicas_new(size_t casts, ClientLimits limits, ReplicaWatcher *watch, void *context);
void replicas_free(Replicas *replicas); /* which may be NULL */

/* `endpoints` must outlive the replicas. */
void replicas_add(Replicas *replicas, Endpoint *const *endpoints);

static inline Endpoint *const *replica_cast(const Replica *replica, size_t cast)
{
    return replica->endpoints + cast * SEAT_COUNT;
}

/* Goes on with the checks that are due, waiting at most `ms`. Returns whether any is under way. */
bool replicas_poll(Replicas *replicas, int ms);

/* The first that is in that state, or NULL. */
const Replica *replicas_find(const Replicas *replicas, Health health);

/* Whether all are down; `error` then says why the first is. */
bool replicas_are_lost(const Replicas *replicas, Error *error);

/* The least busy of those that are up and have room, now carrying `load` more; or NULL. `most` is
 * the limit for all together. With 0, each takes as many as its server has slots. One that is
 * `shunned` is taken only while no other is up. */
Replica *replicas_take(Replicas *replicas, size_t cast, int64_t load, int64_t most,
                       const Replica *shunned);

/* With a `fault`, it takes no more until it has been checked. One that passes its checks and still
 * fails search after search is set aside for a while. */
void replica_release(Replica *replica, int64_t load, const char *fault);
