#include "search/base/queue.h"

#include "search/base/alloc.h"

#include <string.h>

void queue_init(Queue *queue, size_t item_size)
{
    *queue = (Queue){.item_size = item_size};
    pthread_mutex_init(&queue->lock, NULL);
}

void queue_free(Queue *queue)
{
    pthread_mutex_destroy(&queue->lock);
    free(queue->items);
}

void queue_put(Queue *queue, const void *items, size_t count)
{
    pthread_mutex_lock(&queue->lock);
    if (queue->count + count > queue->capacity) {
        queue->capacity = MAX_OF(queue->count + count, queue->capacity * 2);
        queue->items = alloc_resize(queue->items, queue->capacity, queue->item_size);
    }
    if (count)
        memcpy(queue->items + queue->count * queue->item_size, items, count * queue->item_size);
    queue->count += count;
    pthread_mutex_unlock(&queue->lock);
}

size_t queue_count(Queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    size_t count = queue->count;
    pthread_mutex_unlock(&queue->lock);
    return count;
}

void *queue_take(Queue *queue, size_t *count)
{
    pthread_mutex_lock(&queue->lock);
    void *items = queue->items;
    *count = queue->count;
    queue->items = NULL;
    queue->count = queue->capacity = 0;
    pthread_mutex_unlock(&queue->lock);
    return items;
}
