#include "referee/survey.h"

static uint64_t signature_word(const struct node *node, node_id id, uint64_t index)
{
    return (node->serial + index * UINT64_C(0x9E3779B9)) << 32 | (uint32_t)(id + index);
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
    for (uint64_t i = 0; i < words; i++) {
        stale |= payload[i];
        payload[i] = signature_word(node, id, i);
    }
    if (stale)
        BLAME_COLLECTOR(referee, "object %" PRIu64 " was not zeroed", node->serial);
}

bool is_signed(const struct referee *referee, node_id id)
{
    const struct node *node = node_at(&referee->model, id);
    uint64_t words, difference = 0;
    const uint64_t *payload = payload_of(node, &words);
    for (uint64_t i = 0; i < words; i++)
        difference |= payload[i] ^ signature_word(node, id, i);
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
