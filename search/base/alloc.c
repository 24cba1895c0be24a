#include "search/base/alloc.h"

#include <string.h>
#include <unistd.h>

static void *checked(void *block)
{
    static const char message[] = "prism: out of memory\n";
    if (!block) {
        (void)!write(STDERR_FILENO, message, sizeof message - 1);
        abort();
    }
    return block;
}

void *alloc_zeroed(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size));
}

void *alloc_resize(void *block, size_t count, size_t size)
{
    return checked(reallocarray(block, count ? count : 1, size));
}

char *alloc_string(const char *string)
{
    return checked(strdup(string));
}

char *alloc_substring(const char *start, size_t length)
{
    return checked(strndup(start, length));
}

void *alloc_copy(const void *block, size_t size)
{
    return size ? memcpy(checked(malloc(size)), block, size) : NULL;
}

void *alloc_room(void *items, size_t count, size_t *capacity, size_t size)
{
    if (items && count < *capacity)
        return items;
    *capacity = MAX_OF(8, count * 2);
    return alloc_resize(items, *capacity, size);
}

void alloc_remove(void *items, size_t *count, void *item, size_t size)
{
    char *next = (char *)item + size;
    char *end = (char *)items + *count * size;
    memmove(item, next, (size_t)(end - next));
    --*count;
}
