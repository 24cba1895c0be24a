#include "search/batch/traced.h"

#include "search/answers/answer.h"

char *trace_answer(const Trace *trace)
{
    if (trace->answer)
        return alloc_string(trace->answer);
    Text whole = {0}, answer = {0};
    for (size_t i = 0; i < trace->step_count; i++)
        text_addf(&whole, "%s\n", trace->steps[i]);
    char *found = answer_extract(text_string(&whole), &answer) ? text_take(&answer) : NULL;
    text_free(&whole);
    text_free(&answer);
    return found;
}
