#include "search/cards/distil.h"

#include "search/base/words.h"
#include "search/cards/general.h"
#include "search/core/memory.h"

#include <string.h>

TemplateId distil_template(Kind kind)
{
    return kind == KIND_FALLACY ? TEMPLATE_DISTIL_FALLACIES : TEMPLATE_DISTIL_HEURISTICS;
}

void distil_ask(const char *wording, const InstanceList *instances, ChatRequest *request)
{
    Text list = {0}, prompt = {0};
    VEC_EACH(instance, instances) {
        text_add(&list, list.length ? "\n- " : "- ");
        words_add_line(&list, instance->step, LESSON_BYTES);
        if (instance->reason) {
            text_add(&list, " (");
            words_add_line(&list, instance->reason, LESSON_BYTES);
            text_add(&list, ")");
        }
    }
    template_fill(&prompt, wording, (Blank[]){{"entries", text_string(&list)}, {NULL, NULL}});
    chat_add(request, CHAT_USER, text_string(&prompt));
    request->max_tokens = DISTIL_TOKENS;
    text_free(&list);
    text_free(&prompt);
}

bool distil_is_heard(const ChatReply *so_far)
{
    return strchr(string_skip_space(text_string(&so_far->content)), '\n') != NULL;
}

static bool check_names(const char *lesson, const InstanceList *instances, Error *error)
{
    Text name = {0};
    bool leaks = false;
    VEC_EACH(instance, instances) {
        const char *sources[] = {instance->problem, instance->step, instance->reason};
        for (size_t i = 0; !leaks && i < COUNT_OF(sources); i++)
            leaks = sources[i] && lesson_leaks(lesson, sources[i], &name);
    }
    if (leaks)
        fail(error, "the lesson was not general, for it names %s: %s", text_string(&name), lesson);
    text_free(&name);
    return !leaks;
}

bool distil_read(const ChatReply *reply, const InstanceList *instances, Text *lesson, Error *error)
{
    const char *start = string_skip_space(text_string(&reply->content));
    start += strspn(start, "-*\" ");
    start += string_starts(start, "Lesson:") ? strlen("Lesson:") : 0;
    char *line = alloc_substring(start, strcspn(start, "\n\""));
    words_add_line(lesson, line, LESSON_BYTES);
    free(line);
    if (!lesson->length || string_ends(lesson->data, ":") || reply->outcome == CHAT_TRUNCATED)
        return fail(error, "the reply held no one-line lesson");
    if (strpbrk(lesson->data, "0123456789"))
        return fail(error, "the lesson was not general: %s", lesson->data);
    return check_names(lesson->data, instances, error);
}
