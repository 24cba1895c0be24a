#include "sessions/bank/frozen.h"

#include "search/base/hash.h"
#include "sessions/bank/inside.h"
#include "sessions/bank/trade.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <unistd.h>

static bool copy_pages(Bank *bank, const char *to, Error *error)
{
    sqlite3 *copy = NULL;
    int fd = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0 || close(fd) != 0)
        return fail_system(error, "cannot write %s: %s", to, strerror(errno));
    sqlite3_backup *backup = sqlite3_open(to, &copy) == SQLITE_OK
                                 ? sqlite3_backup_init(copy, "main", bank->db, "main")
                                 : NULL;
    bool ok = backup && sqlite3_backup_step(backup, -1) == SQLITE_DONE;
    sqlite3_backup_finish(backup);
    if (!ok) {
        fail_system(error, "cannot copy the bank to %s: %s", to, sqlite3_errmsg(copy));
        unlink(to);
    }
    sqlite3_close(copy);
    return ok;
}

static bool copy_bank(const char *from, const char *to, Error *error)
{
    Error leaving;
    Bank *bank = bank_open(from, NULL, error);
    bool entered = bank && bank_enter(bank, error), ok = entered && copy_pages(bank, to, error);
    if (entered)
        bank_leave(bank, &leaving);
    bank_close(bank);
    return ok;
}

static void overlook(void *context, const Trade *trade)
{
}

static bool import_parcel(const char *from, ParcelFormat format, const char *to, Error *error)
{
    Parcel parcel = {0};
    Bank *bank = parcel_read(from, format, &parcel, error) ? bank_open(to, NULL, error) : NULL;
    bool ok = bank && bank_begin(bank, "import", error) &&
              bank_end(bank, trade_import(bank, &parcel, overlook, NULL, error), NULL, error);
    bank_close(bank);
    parcel_free(&parcel);
    return ok;
}

static void note_card(Frozen *frozen, const Card *card)
{
    frozen->entries++;
    frozen->digest = hash_mix(frozen->digest, card_digest(card));
    map_put(&frozen->sources, problem_key(card->problem), true);
    VEC_EACH(quote, &card->evidence)
        map_put(&frozen->sources, problem_key(quote->problem), true);
}

static bool survey(Frozen *frozen, Error *error)
{
    NumberList numbers = {0};
    Bank *bank = bank_open(frozen->path, NULL, error);
    bool ok =
        bank && bank_select(bank, &(Selection){.statuses = 1 << STATUS_CONFIRMED}, &numbers, error);
    for (size_t i = 0; ok && i < numbers.count; i++) {
        Card card;
        if ((ok = bank_get(bank, numbers.at[i], &card, error))) {
            note_card(frozen, &card);
            card_free(&card);
        }
    }
    VEC_FREE(&numbers);
    bank_close(bank);
    return ok;
}

static bool make_room(Frozen *frozen, Error *error)
{
    const char *given = getenv("TMPDIR"), *root = given && *given ? given : "/tmp";
    char *folder = string_format("%s/prism-XXXXXX", root);
    if (mkdtemp(folder))
        frozen->path = string_format("%s/bank.db", folder);
    else
        fail_system(error, "cannot make a folder in %s: %s", root, strerror(errno));
    free(folder);
    return frozen->path != NULL;
}

bool frozen_make(Frozen *frozen, const char *source, Error *error)
{
    ParcelFormat format;
    Error is_no_parcel;
    if (access(source, R_OK) != 0)
        return fail(error, "cannot read the bank %s: %s", source, strerror(errno));
    return make_room(frozen, error) &&
           (parcel_format(source, NULL, &format, &is_no_parcel)
                ? import_parcel(source, format, frozen->path, error)
                : copy_bank(source, frozen->path, error)) &&
           survey(frozen, error);
}

void frozen_thaw(Frozen *frozen)
{
    if (frozen->path) {
        unlink(frozen->path);
        rmdir(dirname(frozen->path));
    }
    free(frozen->path);
    map_free(&frozen->sources);
    *frozen = (Frozen){0};
}

bool frozen_came_from(const Frozen *frozen, const char *problem)
{
    return map_get(&frozen->sources, problem_key(problem));
}

bool frozen_keep(const Frozen *frozen, const char *path, Error *error)
{
    return access(path, F_OK) == 0 || copy_bank(frozen->path, path, error);
}
