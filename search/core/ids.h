/* The numbers by which events name things. Each kind counts up and is never reused. */
#pragma once

#include <stdint.h>

typedef uint32_t NodeId;    /* from 0, the root; a child's id is greater than its parent's */
typedef uint32_t RolloutId; /* from 1; 0 is none */
typedef uint32_t EntryId;   /* likewise */
typedef uint32_t CallId;    /* likewise */

#define NODE_ROOT ((NodeId)0)
#define NODE_NONE ((NodeId)UINT32_MAX)

/* A score or reward in millionths, so that sums are exact and a replay matches bit for bit. */
typedef int32_t Score;

#define SCORE_ONE ((Score)1000000)
#define SCORE_NONE ((Score)INT32_MIN)

static inline Score score_from_real(double real)
{
    return (Score)(real * SCORE_ONE + (real < 0 ? -0.5 : 0.5));
}

static inline double score_to_real(int64_t score)
{
    return (double)score / SCORE_ONE;
}

/* The lesser of two opinions, either of which may be missing. */
static inline Score score_least(Score a, Score b)
{
    return a == SCORE_NONE || (b != SCORE_NONE && b < a) ? b : a;
}
