#include "tests/unit/llm_scene.h"

int open_scene(void **fixture)
{
    Scene *scene = *fixture = NEW(Scene);
    scene->client = client_new();
    scene->limits = (ClientLimits){.timeout = 60, .retries = 0, .max_reply_bytes = 100};
    scene->request = (ChatRequest){.max_tokens = 9, .stops = {"\n\n"}};
    chat_add(&scene->request, CHAT_USER, "q");
    return 0;
}

int close_scene(void **fixture)
{
    Scene *scene = *fixture;
    client_free(scene->client);
    endpoint_free(scene->endpoint);
    mock_stop(scene->server);
    chat_request_free(&scene->request);
    chat_reply_free(&scene->notes.reply);
    free(scene);
    return 0;
}

void clear_notes(Scene *scene)
{
    chat_reply_free(&scene->notes.reply);
    scene->notes = (Notes){.cut_at = scene->notes.cut_at};
}

ChatOutcome meet_again(Scene *scene)
{
    clear_notes(scene);
    client_meet(scene->client, scene->endpoint, &scene->limits, &note_taker, &scene->notes);
    poll_until(scene->client, &scene->notes.done);
    return scene->notes.reply.outcome;
}

ChatOutcome meet(Scene *scene, const char *model, const MockLine *script)
{
    mock_stop(scene->server);
    endpoint_free(scene->endpoint);
    scene->server = mock_start(script);
    char *url = string_format("%s/v1/", mock_url(scene->server));
    scene->endpoint = endpoint_remote(url, model, (ApiKey){KEY, "$MY_KEY"}, &(Error){0});
    free(url);
    return meet_again(scene);
}

Transfer *send_with(Scene *scene, const ChatListener *listener, void *context)
{
    return client_send(scene->client, scene->endpoint, &scene->request, &scene->limits, listener,
                       context);
}

ChatOutcome ask(Scene *scene)
{
    clear_notes(scene);
    send_with(scene, &note_taker, &scene->notes);
    poll_until(scene->client, &scene->notes.done);
    return scene->notes.reply.outcome;
}
