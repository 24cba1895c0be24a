/* `prism doctor`: checks the config, the terminal, the places that prism writes, and the models. */
#include "tui/doctor/doctor.h"

#include "search/base/path.h"
#include "sessions/bank/bank.h"
#include "tui/config.h"
#include "tui/output.h"
#include "tui/signals.h"
#include "tui/subcommands.h"
#include "tui/terminal.h"

#include <inttypes.h>

void doctor_report(Doctor *doctor, const char *check, ErrorKind fault, const char *format, ...)
{
    Text detail = {0};
    va_list args;
    va_start(args, format);
    text_addv(&detail, format, args);
    va_end(args);
    doctor->fault = MAX_OF(doctor->fault, fault);

    if (doctor->json) {
        cJSON *json = cJSON_CreateObject();
        json_add_string(json, "check", check);
        cJSON_AddBoolToObject(json, "ok", !fault);
        json_add_string(json, "detail", text_string(&detail));
        output_json(json);
        cJSON_Delete(json);
    } else {
        output_line("%-5s %-10s %s", fault ? "FAIL" : "ok", check, text_string(&detail));
    }
    text_free(&detail);
}

static void check_surroundings(Doctor *doctor, const Preferences *preferences)
{
    const char *term = getenv("TERM");
    doctor_report(doctor, "terminal", ERROR_NONE, "TERM=%s: %s, drawn in %s", term ? term : "",
                  terminal_is_capable() ? "the screen works here" : "line mode only",
                  preferences_want_ascii(preferences) ? "ASCII" : "UTF-8");
    Error error;
    Session *session = session_create((Destination){0}, "doctor", &error);
    char *folder = path_in(PLACE_STATE, "sessions");
    if (session)
        doctor_report(doctor, "sessions", ERROR_NONE, "recorded in %s", folder);
    else
        doctor_report(doctor, "sessions", error.kind, "%s", error.message);
    session_close(session, false);
    free(folder);
}

static void check_bank(Doctor *doctor, const Preferences *preferences)
{
    Error error;
    Census census;
    Bank *bank = preferences_open_bank(preferences, &error);
    if (bank && bank_census(bank, NULL, &census, &error))
        doctor_report(doctor, "bank", ERROR_NONE, "%" PRId64 " %s in %s", census.entries,
                      census.entries == 1 ? "entry" : "entries", bank_path(bank));
    else
        doctor_report(doctor, "bank", error.kind, "%s", error.message);
    if (bank)
        bank_close(bank);
}

int doctor_run(Invocation *invocation, Error *error)
{
    Doctor doctor = {.json = invocation->json};
    Config config;
    Options options;
    Error trouble;
    if (config_load(&config, &trouble))
        doctor_report(&doctor, "config", ERROR_NONE, "%s%s", config.found ? "" : "none at ",
                      config.path);
    else
        doctor_report(&doctor, "config", trouble.kind, "%s", trouble.message);
    bool ok = config_options(&config, &invocation->settings, &options, error);
    if (ok) {
        Preferences preferences = preferences_merge(invocation->preferences, &config.preferences);
        signals_install();
        check_surroundings(&doctor, &preferences);
        check_bank(&doctor, &preferences);
        doctor_check_models(&doctor, &preferences, &options);
    }
    config_free(&config);
    return ok ? (int)doctor.fault : EXIT_ON_ERROR;
}
