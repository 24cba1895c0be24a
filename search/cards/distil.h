/* Having a model draw one general lesson from several steps, within a search or across a bank. */
#pragma once

#include "search/core/event.h"
#include "search/core/template.h"
#include "search/llm/chat.h"

enum { DISTIL_TOKENS = 48 };

/* A step that a lesson is drawn from. The model is not shown its problem. */
typedef struct {
    const char *problem, *step;
    const char *reason; /* why it is wrong; or NULL */
} Instance;

typedef VEC(Instance) InstanceList;

TemplateId distil_template(Kind kind);

/* Adds the message, and sets the limit on tokens. `wording` is the text of that template. */
void distil_ask(const char *wording, const InstanceList *instances, ChatRequest *request);

/* Whether a reply that is still coming has its one line. */
bool distil_is_heard(const ChatReply *so_far);

/* A lesson is one whole line. One with a number, or with a name from any instance, is refused: it
 * is about one problem, and might carry that one's answer into other prompts. */
bool distil_read(const ChatReply *reply, const InstanceList *instances, Text *lesson, Error *error);
