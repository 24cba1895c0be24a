#include "search/core/graft.h"

void grafts_free(GraftList *grafts)
{
    VEC_EACH(graft, grafts) {
        free(graft->text);
        free(graft->answer);
        free(graft->reason);
    }
    VEC_FREE(grafts);
}
