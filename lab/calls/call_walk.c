/* Turns a thread's events into balanced steps.
 *
 * A frame that an exception unwinds gets no leave. It gets an unwind-enter, then its finally blocks
 * run, which may throw in their turn, and then comes an unwind-leave, or a catcher-enter if it
 * stays.
 *
 * .NET departs from that when the search for a handler ends at native code, as under reflection or
 * in an exception filter. An unwind-leave then comes first, and the last frame gets none. That
 * frame is gone if the exception is thrown again, and stays if it was the filter's. */
#include "lab/calls/calls.h"
#include "trace/calls.h"

enum { MAX_NESTING = 1 << 24 };

struct open_call {
    size_t name;
    uint64_t start, inside;
    size_t namesake; /* the depth of the next call further out that has this name, or 0 */
};

struct exception {
    bool unwinding, ends_in_native;
    size_t depth; /* of the frame that it is unwinding, or 0 if that is not in the log */
};

/* A call's depth counts itself, so 0 is none. */
struct walk {
    const struct call_log *log;
    call_visitor *visit;
    void *user;
    size_t threads_seen;
    VEC(size_t) innermost; /* by name: a depth */

    size_t thread;
    uint64_t time;
    VEC(struct open_call) calls, compilations;
    VEC(struct exception) exceptions; /* in flight */
};

static void emit(struct walk *walk, enum step_kind kind, struct open_call span)
{
    if (!walk->thread)
        walk->thread = ++walk->threads_seen;
    uint64_t duration = walk->time - span.start;
    if (walk->calls.count)
        walk->calls.items[walk->calls.count - 1].inside += duration;
    walk->visit(walk->user,
                &(struct call_step){kind, walk->thread, walk->calls.count, span.name, walk->time,
                                    duration, min_u64(span.inside, duration)});
}

static struct exception *latest_exception(const struct walk *walk)
{
    return walk->exceptions.count ? &walk->exceptions.items[walk->exceptions.count - 1] : NULL;
}

/* An exception does not outlast the frame whose finally block it was running. */
static void forget_exceptions_above(struct walk *walk, size_t depth)
{
    while (walk->exceptions.count && latest_exception(walk)->depth > depth)
        walk->exceptions.count--;
}

static void end_calls_above(struct walk *walk, size_t depth, enum step_kind kind)
{
    while (walk->calls.count > depth) {
        struct open_call call = walk->calls.items[--walk->calls.count];
        walk->innermost.items[call.name] = call.namesake;
        emit(walk, kind, call);
    }
    forget_exceptions_above(walk, depth);
}

static bool enter(struct walk *walk, size_t name)
{
    struct open_call call = {name, walk->time, .namesake = walk->innermost.items[name]};
    emit(walk, STEP_ENTER, call);
    if (!vec_push(&system_allocator, &walk->calls, call))
        return false;
    walk->innermost.items[name] = walk->calls.count;
    return true;
}

/* Whatever is still open inside a frame that runs on must have been unwound. */
static void resume_in(struct walk *walk, size_t depth, enum step_kind kind)
{
    if (!depth)
        return;
    end_calls_above(walk, depth, STEP_UNWOUND);
    if (kind == STEP_LEAVE)
        end_calls_above(walk, depth - 1, kind);
    else
        emit(walk, kind, (struct open_call){walk->calls.items[depth - 1].name, walk->time});
}

static void finish_unwinding(struct walk *walk, struct exception *exception)
{
    size_t depth = exception->depth;
    exception->unwinding = false;
    exception->depth = 0;
    if (depth)
        end_calls_above(walk, depth - 1, STEP_UNWOUND);
}

static bool has_reached_native(const struct exception *exception)
{
    return exception && exception->ends_in_native && exception->unwinding;
}

static bool see_throw(struct walk *walk, size_t name)
{
    struct exception *earlier = latest_exception(walk);
    if (has_reached_native(earlier) && (!earlier->depth || earlier->depth == walk->calls.count)) {
        walk->exceptions.count--;
        finish_unwinding(walk, earlier);
    } else if (walk->calls.count) {
        emit(walk, STEP_THROW, (struct open_call){name, walk->time});
    }
    return vec_push(&system_allocator, &walk->exceptions, (struct exception){0});
}

static void unwind_enter(struct walk *walk, size_t depth)
{
    if (has_reached_native(latest_exception(walk)))
        walk->exceptions.count--;
    struct exception *exception = latest_exception(walk);
    if (exception)
        *exception = (struct exception){true, exception->ends_in_native, depth};
}

static void unwind_leave(struct walk *walk)
{
    struct exception *exception = latest_exception(walk);
    if (exception && exception->unwinding)
        finish_unwinding(walk, exception);
    else if (exception)
        exception->ends_in_native = true;
}

static void see_catch(struct walk *walk, size_t depth)
{
    walk->exceptions.count -= walk->exceptions.count > 0;
    forget_exceptions_above(walk, walk->calls.count);
    resume_in(walk, depth, STEP_CATCH);
}

static void finish_compiling(struct walk *walk, size_t name)
{
    struct open_call compilation = {name, walk->time};
    size_t *count = &walk->compilations.count;
    if (*count && walk->compilations.items[*count - 1].name == name)
        compilation = walk->compilations.items[--*count];
    emit(walk, STEP_JIT, compilation);
}

/* False when memory runs out. A name that the filter drops is never open. */
static bool take_step(struct walk *walk, struct call_event event)
{
    bool kept = walk->log->names.items[event.name].kept;
    struct open_call now = {event.name, walk->time};
    size_t depth = walk->innermost.items[event.name];
    switch (event.code) {
    case CALL_ENTER:
        return !kept || enter(walk, event.name);
    case CALL_LEAVE:
        resume_in(walk, depth, STEP_LEAVE);
        break;
    case CALL_CLASS_LOADED:
        if (kept)
            emit(walk, STEP_LOAD, now);
        break;
    case CALL_JIT_STARTED:
        return !kept || vec_push(&system_allocator, &walk->compilations, now);
    case CALL_JIT_FINISHED:
        if (kept)
            finish_compiling(walk, event.name);
        break;
    case CALL_THROWN:
        return see_throw(walk, event.name);
    case CALL_UNWIND_ENTER:
        unwind_enter(walk, depth);
        break;
    case CALL_UNWIND_LEAVE:
        unwind_leave(walk);
        break;
    case CALL_CATCHER_ENTER:
        see_catch(walk, depth);
        break;
    default:
        break;
    }
    return true;
}

static hl_status walk_thread(struct walk *walk, const struct call_thread *thread)
{
    const uint8_t *bytes = walk->log->slots.items[thread->slot].items;
    struct cursor cursor = {bytes + thread->start, bytes + thread->end};
    walk->thread = walk->time = walk->compilations.count = walk->exceptions.count = 0;
    while (cursor.at < cursor.end) {
        struct call_event event = take_call(&cursor);
        walk->time = min_u64(walk->time + min_u64(event.elapsed, INT64_MAX), INT64_MAX);
        if (!take_step(walk, event))
            return HL_NO_MEMORY;
        if (walk->calls.count + walk->compilations.count + walk->exceptions.count > MAX_NESTING)
            return HL_LIMIT;
    }
    end_calls_above(walk, 0, STEP_UNFINISHED);
    return HL_OK;
}

hl_status call_log_walk(const struct call_log *log, call_visitor *visit, void *user)
{
    struct walk walk = {log, visit, user};
    bool whole = vec_extend(&system_allocator, &walk.innermost, log->names.count + 1);
    hl_status status = whole ? HL_OK : HL_NO_MEMORY;
    for (size_t i = 0; i < log->threads.count && status == HL_OK; i++)
        status = walk_thread(&walk, &log->threads.items[i]);
    vec_free(&system_allocator, &walk.innermost);
    vec_free(&system_allocator, &walk.calls);
    vec_free(&system_allocator, &walk.compilations);
    vec_free(&system_allocator, &walk.exceptions);
    return status;
}
