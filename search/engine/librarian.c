#include "search/engine/librarian.h"

#include "search/base/queue.h"
#include "search/base/thread.h"

#include <poll.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <string.h>

struct Librarian {
    Shelf shelf;
    Reach reach;
    Client *client;
    uint64_t tickets;

    pthread_t thread;
    Queue asked, answered;
    sem_t bell;
    atomic_bool leaving, left;
};

static void answer(const Librarian *librarian, Enquiry *enquiry)
{
    const Shelf *shelf = &librarian->shelf;
    const Reach *reach = &librarian->reach;
    Error error;
    bool ok;
    if (enquiry->cues) {
        char *text = string_format("%s\n%s", enquiry->probe.text, reach->problem);
        ok = shelf->cues(shelf->context, reach, text, enquiry->cues, &enquiry->found, &error);
        free(text);
    } else {
        ok = shelf->match(shelf->context, reach, &enquiry->probe, enquiry->likeness,
                          &enquiry->found, &enquiry->spent, &error);
    }
    if (!ok)
        enquiry->error = error;
}

static void *run(void *context)
{
    Librarian *librarian = context;
    while (sem_wait(&librarian->bell), !librarian->leaving) {
        size_t count;
        Enquiry *enquiries = queue_take(&librarian->asked, &count);
        for (size_t i = 0; i < count && !librarian->leaving; i++) {
            answer(librarian, &enquiries[i]);
            queue_put(&librarian->answered, &enquiries[i], 1);
            client_wake(librarian->client);
        }
        free(enquiries);
    }
    librarian->left = true;
    return NULL;
}

static void release(Librarian *librarian)
{
    size_t count;
    Enquiry *unread = librarian_answers(librarian, &count);
    for (size_t i = 0; i < count; i++)
        enquiry_free(&unread[i]);
    free(unread);
    queue_free(&librarian->asked);
    queue_free(&librarian->answered);
    sem_destroy(&librarian->bell);
    free(librarian);
}

Librarian *librarian_new(Shelf shelf, Reach reach, Client *client, Error *error)
{
    Librarian *librarian = NEW(Librarian);
    *librarian = (Librarian){shelf, reach, client};
    queue_init(&librarian->asked, sizeof(Enquiry));
    queue_init(&librarian->answered, sizeof(Enquiry));
    sem_init(&librarian->bell, 0, 0);
    int fault = thread_start(&librarian->thread, run, librarian);
    if (!fault)
        return librarian;
    fail_system(error, "cannot start the bank's thread: %s", strerror(fault));
    release(librarian);
    return NULL;
}

void librarian_free(Librarian *librarian)
{
    if (!librarian)
        return;
    librarian->leaving = true;
    sem_post(&librarian->bell);

    /* An interrupt that comes just before a question begins is lost, so it is repeated. */
    while (poll(NULL, 0, 1), !librarian->left)
        librarian->shelf.interrupt(librarian->shelf.context);
    pthread_join(librarian->thread, NULL);
    release(librarian);
}

uint64_t librarian_ask(Librarian *librarian, Enquiry enquiry)
{
    enquiry.ticket = ++librarian->tickets;
    queue_put(&librarian->asked, &enquiry, 1);
    sem_post(&librarian->bell);
    return enquiry.ticket;
}

Enquiry *librarian_answers(Librarian *librarian, size_t *count)
{
    return queue_take(&librarian->answered, count);
}

void enquiry_free(Enquiry *enquiry)
{
    cards_free(&enquiry->found);
    cards_free(&enquiry->spent);
}
