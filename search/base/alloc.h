/* The one way to allocate. Running out of memory ends the program, so nothing here returns NULL;
 * the limits on input are what keep that from happening. Release with free(). */
#pragma once

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN_OF(a, b) ((a) < (b) ? (a) : (b))
#define MAX_OF(a, b) ((a) > (b) ? (a) : (b))

#define NEVER_NULL __attribute__((returns_nonnull))
#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))

NEVER_NULL void *alloc_zeroed(size_t count, size_t size);
NEVER_NULL void *alloc_resize(void *block, size_t count, size_t size);
NEVER_NULL char *alloc_string(const char *string);
NEVER_NULL char *alloc_substring(const char *start, size_t length);

/* `items`, moved if need be so that it has room for one more after the first `count`. */
NEVER_NULL void *alloc_room(void *items, size_t count, size_t *capacity, size_t size);

#define NEW(Type) ((Type *)alloc_zeroed(1, sizeof(Type)))

/* A growable array. All zeros is an empty one. A push invalidates pointers to its items. */
#define VEC(Type)                                          \
    struct {                                               \
        Type *at; /* NOLINT(bugprone-macro-parentheses) */ \
        size_t count, capacity;                            \
    }

#define VEC_PUSH(vec, ...)                                                                 \
    ((vec)->at = alloc_room((vec)->at, (vec)->count, &(vec)->capacity, sizeof *(vec)->at), \
     (vec)->at[(vec)->count] = (__VA_ARGS__), (void)(vec)->count++)

/* Removes the item that `item` points to, keeping the order of the rest. */
#define VEC_REMOVE(vec, item) alloc_remove((vec)->at, &(vec)->count, (item), sizeof *(vec)->at)
void alloc_remove(void *items, size_t *count, void *item, size_t size);

/* Gives a vector that was copied by assignment items of its own. Returns their size in bytes. */
#define VEC_DETACH(vec)                                                   \
    ((vec)->at = alloc_copy((vec)->at, (vec)->count * sizeof *(vec)->at), \
     ((vec)->capacity = (vec)->count) * sizeof *(vec)->at)
void *alloc_copy(const void *block, size_t size); /* NULL if `size` is 0 */

#define VEC_FREE(vec) \
    (free((vec)->at), (vec)->at = NULL, (void)((vec)->count = (vec)->capacity = 0))

/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name being declared */
#define VEC_EACH(item, vec) \
    for (__typeof__(&*(vec)->at) item = (vec)->at; item && item < (vec)->at + (vec)->count; item++)
/* NOLINTEND(bugprone-macro-parentheses) */
