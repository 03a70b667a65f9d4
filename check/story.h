/* What happened in one run, line by line, for a person. It is plain data, written as the run goes,
 * so it is whole up to a crash. A long one keeps its first lines and its last. */
#ifndef CHECK_STORY_H
#define CHECK_STORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { STORY_LINES = 64, STORY_OPENING = 8 };

struct story_line {
    uint64_t step; /* an operation's number, from 1; or 0 */
    bool heading;  /* what the program did, as opposed to what came of it */
    bool marked;   /* it is about the object that the profiler got wrong */
    char text[200];
};

struct story {
    size_t told; /* may be more than fit */
    struct story_line lines[STORY_LINES];
};

static inline size_t story_place(size_t number)
{
    enum { RING = STORY_LINES - STORY_OPENING };
    return number < STORY_OPENING ? number : STORY_OPENING + (number - STORY_OPENING) % RING;
}

/* How many lines are missing after the opening. */
static inline size_t story_gap(const struct story *story)
{
    return story->told > STORY_LINES ? story->told - STORY_LINES : 0;
}

/* Counts the lines that were kept, in order; NULL past the last. */
static inline const struct story_line *story_at(const struct story *story, size_t index)
{
    size_t number = index < STORY_OPENING ? index : index + story_gap(story);
    return number < story->told ? &story->lines[story_place(number)] : NULL;
}

#endif
