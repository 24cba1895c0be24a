#include "search/core/corpus.h"

void passages_free(PassageList *passages)
{
    VEC_EACH(passage, passages) {
        free(passage->source);
        free(passage->text);
    }
    VEC_FREE(passages);
}
