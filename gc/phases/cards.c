/* A card covers 512 bytes, which is one 64-bit word of the bitmap of object starts. */
#include "gc/phases/phases.h"

/* While a background collection marks, it must hear of every store into an old object. */
void heap_remember(const struct heap *heap, struct hl_object **slot)
{
    if (is_reference(*slot) &&
        (age_of(heap, *slot) < age_of(heap, slot) || heap->background.marking) &&
        heap->config.barrier)
        dirty_card(heap, slot);
}

static bool reads_cards_of(const struct heap *heap, enum generation generation)
{
    return heap->collection.background ? generation >= GEN2 : !is_condemned(heap, generation);
}

struct card_scan {
    struct heap *heap;
    root_visitor *visit;
    void *context;
    /* The last object that starts before card `searched`. Cards are scanned in order, so no part of
     * the bitmap is searched twice, however large the object. */
    struct hl_object *preceding;
    size_t searched;
};

static void visit_slots_on_card(const struct card_scan *scan, struct hl_object *object, size_t card)
{
    struct hl_object **card_start = (struct hl_object **)(scan->heap->base + (card << CARD_SHIFT));
    struct hl_object **card_end = card_start + CARD_SIZE / sizeof(struct hl_object *);
    struct hl_object **first = slot_at(object, 0);
    struct hl_object **end = slot_at(object, object_slots(scan->heap, object));
    first = first > card_start ? first : card_start;
    end = end < card_end ? end : card_end;
    if (first < end && (!scan->heap->collection.background || heap_is_marked(scan->heap, object)))
        scan->visit(scan->context, first, (size_t)(end - first));
}

static void scan_card(struct card_scan *scan, size_t card)
{
    const struct heap *heap = scan->heap;
    for (size_t earlier = card; earlier-- > scan->searched;) {
        if (heap->starts[earlier]) {
            size_t last_start = 63 - (size_t)__builtin_clzll(heap->starts[earlier]);
            scan->preceding = (struct hl_object *)at_word(heap, earlier * 64 + last_start);
            break;
        }
    }
    scan->searched = card;
    if (scan->preceding)
        visit_slots_on_card(scan, scan->preceding, card);
    for (uint64_t starts = heap->starts[card]; starts; starts &= starts - 1) {
        char *object = at_word(heap, card * 64 + (size_t)__builtin_ctzll(starts));
        visit_slots_on_card(scan, (struct hl_object *)object, card);
    }
}

void each_carded_slot(struct heap *heap, bool clean, root_visitor *visit, void *context)
{
    for (enum generation generation = GEN1; generation < GENERATIONS; generation++) {
        if (!reads_cards_of(heap, generation))
            continue;
        for (struct region *region = heap->generations[generation].first; region;
             region = region->next) {
            if (!region->has_dirty_cards)
                continue;
            region->has_dirty_cards = !clean;
            struct card_scan scan = {heap, visit, context, NULL, first_card(heap, region)};
            uint8_t *card = heap->cards + scan.searched, *end = card + cards_in_use(region);
            for (; (card = memchr(card, 1, (size_t)(end - card))); card++) {
                *card = !clean;
                scan_card(&scan, (size_t)(card - heap->cards));
            }
        }
    }
}

void heap_each_card(const struct heap *heap, span_visitor *visit, void *context)
{
    for (enum generation generation = GEN1; generation < GENERATIONS; generation++)
        for (const struct region *region = heap->generations[generation].first;
             region && (!heap->collecting || reads_cards_of(heap, generation));
             region = region->next)
            for (const char *card = region->start; region->has_dirty_cards && card < region->top;
                 card += CARD_SIZE)
                if (heap->cards[offset_of(heap, card) >> CARD_SHIFT])
                    visit(context, &(struct span){shown_address(heap, card), CARD_SIZE, CARD_SIZE,
                                                  card, generation});
}
