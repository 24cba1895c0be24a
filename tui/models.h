/* From the names that the user gave to an endpoint for each seat. */
#pragma once

#include "search/core/options.h"
#include "search/llm/endpoint.h"
#include "search/llm/progress.h"
#include "tui/output.h"
#include "tui/preferences.h"

/* Seats that share a model share its endpoint. All zeros is no model at all. */
typedef struct {
    Endpoint *endpoints[SEAT_COUNT];
    LocalServer *servers[SEAT_COUNT];
    Endpoint *embedder; /* never a seat's too, since another thread uses it */
    LocalServer *embedder_server;
} Models;

bool models_are_named(const Preferences *preferences);
bool models_lack(const Preferences *preferences, Seat seat); /* it has none, nor one to borrow */

/* Fails with a message that shows the three ways to name one. */
bool models_require(const Preferences *preferences, Error *error);

/* Starts any local server, with progress on standard error. Close the models even on failure. */
bool models_open(Models *models, const Preferences *preferences, const Options *options,
                 Error *error);

/* Seats in `models` whatever `owner` serves itself, so that opening the rest starts no server
 * twice. */
void models_share_local(Models *models, const Models *owner);

/* Opens one seat alone. It needs no main model if it names a server of its own. */
bool models_open_seat(Models *models, const Preferences *preferences, Seat seat,
                      const Options *options, Error *error);

/* Opens the model of --embed. It has no stand-in: if none is named, `embedder` stays NULL. */
bool models_open_embedder(Models *models, const Preferences *preferences, const Options *options,
                          Error *error);

void models_close(Models *models);

/* The seat whose model this one has: itself if it is given one, or else its stand-in's. */
Seat models_source(const char *const given[SEAT_COUNT], Seat seat);

/* Shows a Progress's report on standard error. */
void models_show_progress(Meter *meter, const char *what, int64_t done, int64_t total);

/* A model that takes a seat from the one that the preferences name: in a live search, or for one
 * variant of an evaluation. */
typedef struct {
    Endpoint *endpoint;
    LocalServer *server; /* or NULL */
} Guest;

typedef struct {
    Seat seat;
    const char *given; /* NAME on the main server, NAME@URL, FILE.gguf or hf:REPO */
    const Options *options;
    const char
        *key_variable; /* NULL for the key that the preferences have for its server, if any */
    const Progress *progress; /* NULL for standard error */
} Invitation;

bool guest_is_local(const char *given);
bool guest_open(Guest *guest, const Preferences *preferences, const Invitation *invitation,
                Error *error);
void guest_close(Guest *guest);
