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

void sign_object(struct referee *referee, node_id id)
{
    const struct node *node = node_at(&referee->model, id);
    uint64_t words, stale = 0;
    uint64_t *payload = payload_of(node, &words);
    for (uint32_t slot = 0; slot < node->slots; slot++)
        stale |= hl_load(node->at, slot) != NULL;
    for (uint64_t i = 0, word = first_word(node, id); i < words; i++, word += SIGNATURE_STEP) {
        stale |= payload[i];
        payload[i] = word;
    }
    if (stale)
        BLAME_COLLECTOR(referee, "object %" PRIu64 " was not zeroed", node->serial);
}

bool is_signed(const struct referee *referee, node_id id)
{
    const struct node *node = node_at(&referee->model, id);
    uint64_t words, difference = 0;
    const uint64_t *payload = payload_of(node, &words);
    for (uint64_t i = 0, word = first_word(node, id); i < words; i++, word += SIGNATURE_STEP)
        difference |= payload[i] ^ word;
    return difference == 0;
}

node_id signer_of(const struct referee *referee, hl_ref object)
{
    struct span region;
    if (!heap_locate(referee->vm->heap, object, &region))
        return 0;
    const uint64_t *payload = hl_payload(referee->vm, object);
    node_id id = (const char *)payload < region.memory + region.used ? (node_id)*payload : 0;
    return id < referee->model.nodes.count ? id : 0;
}
