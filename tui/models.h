/* From the names that the user gave to an endpoint for each role. */
#pragma once

#include "search/core/options.h"
#include "search/llm/endpoint.h"
#include "tui/preferences.h"

/* Roles that share a model share its endpoint. All zeros is no model at all. */
typedef struct {
    Endpoint *endpoints[ROLE_COUNT];
    LocalServer *servers[ROLE_COUNT];
} Models;

bool models_are_named(const Preferences *preferences);

/* Fails with a message that shows the three ways to name one. */
bool models_require(const Preferences *preferences, Error *error);

/* Starts any local server, with progress on standard error. Close the models even on failure. */
bool models_open(Models *models, const Preferences *preferences, const Options *options,
                 Error *error);
void models_close(Models *models);
