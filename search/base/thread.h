#pragma once

#include <pthread.h>

/* As pthread_create(). Signals are the main thread's business, so the new one has all blocked. */
int thread_start(pthread_t *thread, void *(*run)(void *), void *context);
