#include "referee/survey.h"

/* Each word of a signature is the one before plus this, so no two in an object are alike. */
static const uint64_t SIGNATURE_STEP = UINT64_C(0x9E3779B900000001);

static uint64_t first_word(const struct node *node, node_id id)
{
    return node->serial << 32 | id;
}

/* Laid out from the model's own figures, not from the header. Padding is signed too. */
static uint64_t *payload_of(const struct node *node, uint64_t *words)
{
    *words = (node->size + 7) / 8 - 1 - node->slots;
    return (uint64_t *)node->at + 1 + node->slots;
}

/* How many words are signed at the start of the payload, and at its end: all of it and none, unless
 * the object is sparse. */
struct signed_ends {
    uint64_t head, tail;
};

static struct signed_ends ends_of(const struct referee *referee, const struct node *node,
                                  uint64_t words)
{
    enum { SPARSE_END = 32 };
    if (words > 2 * SPARSE_END && heap_is_sparse_at(referee->vm->heap, node->size))
        return (struct signed_ends){SPARSE_END, SPARSE_END};
    return (struct signed_ends){words, 0};
}

/* Returns the bits that were set before. */
static uint64_t sign(uint64_t *words, uint64_t count, uint64_t word)
{
    uint64_t stale = 0;
    for (uint64_t i = 0; i < count; i++, word += SIGNATURE_STEP) {
        stale |= words[i];
        words[i] = word;
    }
    return stale;
}

static bool has_signature(const uint64_t *words, uint64_t count, uint64_t word)
{
    uint64_t difference = 0;
    for (uint64_t i = 0; i < count; i++, word += SIGNATURE_STEP)
        difference |= words[i] ^ word;
    return difference == 0;
}

void sign_object(struct referee *referee, node_id id)
{
    const struct node *node = node_at(&referee->model, id);
    uint64_t words, stale = 0, word = first_word(node, id);
    uint64_t *payload = payload_of(node, &words);
    struct signed_ends ends = ends_of(referee, node, words);
    for (uint32_t slot = 0; slot < node->slots; slot++)
        stale |= hl_load(node->at, slot) != NULL;
    stale |= sign(payload, ends.head, word) | sign(payload + words - ends.tail, ends.tail, ~word);
    if (referee->node_words.words)
        *spare_word_of(referee->vm->heap, &referee->node_words, node->at) = id;
    if (stale)
        BLAME_COLLECTOR(referee, "object %" PRIu64 " was not zeroed", node->serial);
}

bool is_signed(const struct referee *referee, node_id id)
{
    const struct node *node = node_at(&referee->model, id);
    uint64_t words, word = first_word(node, id);
    const uint64_t *payload = payload_of(node, &words);
    struct signed_ends ends = ends_of(referee, node, words);
    return has_signature(payload, ends.head, word) &&
           has_signature(payload + words - ends.tail, ends.tail, ~word);
}

node_id referee_node_of(const struct referee *referee, hl_ref object)
{
    struct span region;
    if (!heap_locate(referee->vm->heap, object, &region))
        return 0;
    const uint64_t *payload = object->words + heap_slots_of(referee->vm->heap, object);
    node_id id = 0;
    if (referee->node_words.words)
        id = (node_id)*spare_word_of(referee->vm->heap, &referee->node_words, object);
    else if ((const char *)payload < region.memory + region.used)
        id = (node_id)*payload;
    return id < referee->model.nodes.count ? id : 0;
}
