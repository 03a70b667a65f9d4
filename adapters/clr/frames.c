#include "adapters/clr/frames.h"

#include "adapters/clr/layout.h"
#include "base/error.h"
#include "base/random.h"

#include <unwind.h>

enum { WORD = 8 };

/* A frame's shape is the number of words below its return address, or one of these. */
enum { SHAPE_BITS = 16, KEEPS_FRAME_POINTER = 0xFFFF, UNKNOWN_SHAPE = 0xFFFE };

static uint64_t stack_word(uint64_t address)
{
    uint64_t word;
    memcpy(&word, word_at(address), sizeof word);
    return word;
}

static _Unwind_Reason_Code note_frame(struct _Unwind_Context *context, void *user)
{
    enum { DWARF_RBP = 6 };
    *(struct frame *)user = (struct frame){_Unwind_GetIP(context), _Unwind_GetCFA(context),
                                           _Unwind_GetGR(context, DWARF_RBP)};
    return _URC_NO_REASON;
}

/* Native unwinding ends at the first managed frame. It is slow, so it is not repeated for a call
 * that has led straight here before, through just as much stack. */
struct frame frame_innermost_managed(struct frame_cache *cache, struct frame reported)
{
    uint64_t depth = reported.stack_pointer - (uint64_t)__builtin_frame_address(0);
    uint64_t call = mix64(mix64(reported.code) + depth);
    _Atomic uint64_t *place = &cache->innermost[call % COUNT_OF(cache->innermost)];
    if (atomic_load_explicit(place, memory_order_relaxed) == call)
        return reported;
    struct frame frame = {0};
    _Unwind_Backtrace(note_frame, &frame);
    if (frame.stack_pointer == reported.stack_pointer)
        atomic_store_explicit(place, call, memory_order_relaxed);
    return frame;
}

/* A method has one body for each tier that it has been compiled at. NULL if none is known. */
static const uint8_t *start_of_body(struct com *info, uint64_t code)
{
    hl_function_id function;
    uint64_t version, starts[16], nearest = 0;
    uint32_t count;
    if (com_failed(COM_CALL(GetFunctionFromIP3, info, code, &function, &version)) ||
        com_failed(COM_CALL(GetNativeCodeStartAddresses, info, function, version, COUNT_OF(starts),
                            &count, starts)))
        return NULL;
    for (size_t i = 0; i < min_u64(count, COUNT_OF(starts)); i++)
        if (starts[i] <= code)
            nearest = max_u64(nearest, starts[i]);
    return (const uint8_t *)word_at(nearest);
}

/* The JIT starts a method with `push rbp` if it keeps a frame pointer. Otherwise it pushes the
 * registers that it will use, and may then subtract a constant from rsp. */
static uint32_t read_shape(const uint8_t *prolog)
{
    enum { PUSH = 0x50, PUSH_RBP = 0x55, HIGH_REGISTER = 0x41, REGISTER_BITS = 7 };
    static const uint8_t subtract_byte[] = {0x48, 0x83, 0xEC}, subtract_word[] = {0x48, 0x81, 0xEC};
    if (!prolog)
        return UNKNOWN_SHAPE;
    if (*prolog == PUSH_RBP)
        return KEEPS_FRAME_POINTER;
    uint32_t pushes = 0, bytes = 0;
    for (; (prolog[*prolog == HIGH_REGISTER] & ~REGISTER_BITS) == PUSH; pushes++)
        prolog += 1 + (*prolog == HIGH_REGISTER);
    if (memcmp(prolog, subtract_byte, sizeof subtract_byte) == 0)
        bytes = prolog[sizeof subtract_byte];
    else if (memcmp(prolog, subtract_word, sizeof subtract_word) == 0)
        memcpy(&bytes, prolog + sizeof subtract_word, sizeof bytes);
    return (uint32_t)min_u64(pushes + bytes / WORD, UNKNOWN_SHAPE);
}

/* An entry is an address of code above its shape, so threads can share the cache with no lock. */
static uint32_t shape_at(struct com *info, struct frame_cache *cache, uint64_t code)
{
    if (!cache)
        return read_shape(start_of_body(info, code));
    _Atomic uint64_t *place = &cache->shapes[mix64(code) % COUNT_OF(cache->shapes)];
    uint64_t entry = atomic_load_explicit(place, memory_order_relaxed);
    if (entry >> SHAPE_BITS != code) {
        entry = code << SHAPE_BITS | read_shape(start_of_body(info, code));
        atomic_store_explicit(place, entry, memory_order_relaxed);
    }
    return (uint16_t)entry;
}

bool frame_step_out(struct com *info, struct frame_cache *cache, struct frame *frame,
                    uint64_t limit)
{
    uint32_t shape = shape_at(info, cache, frame->code);
    bool chained = shape == KEEPS_FRAME_POINTER;
    uint64_t return_slot =
        chained ? frame->frame_pointer + WORD : frame->stack_pointer + (uint64_t)shape * WORD;
    if (shape == UNKNOWN_SHAPE || return_slot <= frame->stack_pointer ||
        return_slot >= limit - WORD)
        return false;
    *frame = (struct frame){stack_word(return_slot), return_slot + WORD,
                            chained ? stack_word(frame->frame_pointer) : frame->frame_pointer};
    return true;
}
