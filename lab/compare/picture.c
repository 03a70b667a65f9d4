/* `--format svg`. A comparison is a bar for each strategy and cost, in groups, with the winners in
 * colour. */
#include "lab/compare/picture.h"

#include <math.h>

enum { ROW_HEIGHT = 22, BAR_LENGTH = 230, PANEL_WIDTH = 380 };

bool is_drawn(const struct entrant *entrant, enum cost cost)
{
    return entrant->costs[cost].value >= 0 && !entrant->stopped &&
           entrant->verdict != VERDICT_WRONG && entrant->verdict != VERDICT_NOT_APPLICABLE &&
           !entrant->costs[cost].of_other_job;
}

double name_width(const struct standings *standings)
{
    size_t letters = 0;
    for (size_t i = 0; i < standings->count; i++) {
        const char *name = standings->entrants[i].name;
        letters = max_u64(letters, text_width(name, strlen(name)));
    }
    return SVG_LETTER_WIDTH * (double)letters;
}

/* The cost that a whole bar stands for. */
static double full_scale(const struct standings *standings, enum cost cost)
{
    double most = 1;
    for (size_t i = 0; i < standings->count; i++) {
        const struct measured *each = &standings->entrants[i].costs[cost];
        if (is_drawn(&standings->entrants[i], cost))
            most = fmax(most, fmin(fmax(each->high, each->value), 2 * each->value));
    }
    return most;
}

static const char *why_not_drawn(const struct entrant *entrant, enum cost cost)
{
    if (entrant->verdict == VERDICT_WRONG || entrant->verdict == VERDICT_NOT_APPLICABLE)
        return verdict_name(entrant->verdict);
    if (entrant->stopped)
        return "stopped";
    return entrant->costs[cost].of_other_job ? "behaved differently" : "unknown";
}

static void draw_bar(struct svg *svg, struct spot start, const struct standings *standings,
                     size_t index, enum cost cost)
{
    const struct entrant *entrant = &standings->entrants[index];
    const struct measured *measured = &entrant->costs[cost];
    if (!is_drawn(entrant, cost)) {
        svg_text(svg, start, TEXT_FAINT, "%s", why_not_drawn(entrant, cost));
        return;
    }
    double full = full_scale(standings, cost), end = measured->value / full * BAR_LENGTH;
    entrant_set best = entrant->enters ? winners(standings, entrant->group, cost) : 0;
    bool is_best = best >> index & 1, wins = is_best && is_one(best);
    svg_box(svg, (struct spot){start.x, start.y - 7}, (struct spot){fmax(end, 1), 14},
            wins      ? svg_colour(5)
            : is_best ? svg_tint(0)
                      : "#ccc");
    if (cost == COST_CPU && measured->low < measured->high) {
        double low = fmin(fmax(measured->low / full, 0), 1) * BAR_LENGTH;
        end = fmin(fmax(measured->high / full, 0), 1) * BAR_LENGTH;
        svg_error_bar(svg, (struct spot){start.x + low, start.y},
                      (struct spot){start.x + end, start.y}, "#000");
    }
    svg_text(svg, (struct spot){start.x + end + 6, start.y}, wins ? TEXT_BOLD : TEXT_LEFT, "%s%s",
             cost_figure(cost, measured->value).text,
             wins      ? ", wins"
             : is_best ? ", ties"
                       : "");
}

static double draw_group(struct svg *svg, struct spot at, const struct standings *standings,
                         enum group group)
{
    bool has_heading = group == GROUP_NONE;
    for (size_t i = 0; i < standings->count; i++) {
        if (standings->entrants[i].group != group)
            continue;
        if (!has_heading) {
            svg_text(svg, (struct spot){SVG_MARGIN, at.y + 6}, TEXT_FAINT, "Answers: %s",
                     group_names[group].label);
            at.y += ROW_HEIGHT + 4;
        }
        has_heading = true;
        svg_text(svg, (struct spot){at.x - 10, at.y}, TEXT_RIGHT, "%s",
                 standings->entrants[i].name);
        struct spot start = at;
        for (enum cost cost = 0; cost < COSTS; cost++) {
            if (!was_measured(standings, cost))
                continue;
            draw_bar(svg, start, standings, i, cost);
            start.x += PANEL_WIDTH;
        }
        at.y += ROW_HEIGHT;
    }
    return at.y;
}

static double draw_comparison(struct svg *svg, double y, const struct document *document)
{
    struct standings standings;
    read_standings(document->json, &standings);
    struct spot at = {SVG_MARGIN + 30 + name_width(&standings), y}, heading = at;
    for (enum cost cost = 0; cost < COSTS; cost++) {
        if (!was_measured(&standings, cost))
            continue;
        svg_text(svg, heading, TEXT_BOLD, "%s%s", cost_names[cost].title,
                 cost == COST_CPU ? ", with its 95% interval" : "");
        heading.x += PANEL_WIDTH;
    }
    at.y += ROW_HEIGHT;
    for (unsigned turn = 0; turn <= GROUP_NONE; turn++)
        at.y = draw_group(svg, at, &standings, turn == 0 ? GROUP_NONE : (enum group)(turn - 1));
    const json_t *sentences = json_object_get(document->json, "conclusion");
    y = at.y + SVG_LINE_HEIGHT / 2.0;
    for (size_t i = 0; i < json_array_size(sentences); i++)
        y = svg_paragraph(svg, y, TEXT_LEFT, json_string_value(json_array_get(sentences, i)));
    return y;
}

hl_status print_picture(const struct document *document, FILE *out)
{
    struct svg svg;
    struct hl_error title = describe_what_ran(document);
    TRY(svg_begin(&svg));
    double y = svg_paragraph(&svg, SVG_MARGIN, TEXT_BOLD, title.message) + SVG_LINE_HEIGHT;
    y = (document->axis_count ? draw_sweep : draw_comparison)(&svg, y, document);
    const char *warning = first_warning(document);
    if (warning)
        svg_paragraph(&svg, y, TEXT_FAINT, formatted("Warning: %s.", warning).text);
    return svg_finish(&svg, title.message, out);
}
