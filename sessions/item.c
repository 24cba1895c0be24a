#include "sessions/item.h"

#include "search/base/text.h"

void item_consider(ItemSearch *search, const char *id, size_t position)
{
    size_t last = search->matches > 1 ? search->second : search->first;
    if (!string_equal(id, search->name) || (search->matches && position == last))
        return;
    if (search->matches < 2)
        *(search->matches ? &search->second : &search->first) = position;
    search->matches++;
}

bool item_conclude(const ItemSearch *search, const char *path, size_t count, size_t *position,
                   Error *error)
{
    const char *name = search->name;
    int64_t number = (int64_t)search->first;
    if (search->matches > 1)
        return fail(error,
                    "%s has several items with the id `%s`; choose by position, as --item @%zu or "
                    "--item @%zu",
                    path, name, search->first, search->second);
    if (!search->matches &&
        (!string_to_integer(name + (*name == '@'), &number) || (uint64_t)number >= count))
        return fail(error, "%s has no item `%s`; give an id, or a position from 0 to %zu", path,
                    name, count - 1);
    *position = (size_t)number;
    return true;
}
