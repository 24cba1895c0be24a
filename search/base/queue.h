/* A queue of fixed-size items from one thread to another. Items travel in batches, so the lock is
 * taken seldom and never held for long. */
#pragma once

#include <pthread.h>
#include <stddef.h>

typedef struct {
    pthread_mutex_t lock;
    char *items;
    size_t count, capacity, item_size;
} Queue;

void queue_init(Queue *queue, size_t item_size);
void queue_free(Queue *queue);

void queue_put(Queue *queue, const void *items, size_t count);
size_t queue_count(Queue *queue);

/* All the items, oldest first, in an array that the caller frees; NULL if there are none. */
void *queue_take(Queue *queue, size_t *count);
