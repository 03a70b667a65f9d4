#include "lab/output/svg.h"

#include "lab/output/xml.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

enum { PARAGRAPH_LETTERS = 130 };

/* Okabe and Ito's palette, without its yellow. */
static const char *const colours[][2] = {
    {"#0072b2", "#b8d8ec"}, {"#d55e00", "#f6cfb0"}, {"#009e73", "#b3e2d5"}, {"#cc79a7", "#f0d7e5"},
    {"#e69f00", "#f8e2b3"}, {"#56b4e9", "#d9eefa"}, {"#333333", "#c8c8c8"}};

const char *svg_colour(size_t series)
{
    return colours[series % COUNT_OF(colours)][0];
}

const char *svg_tint(size_t series)
{
    return colours[series % COUNT_OF(colours)][1];
}

hl_status svg_begin(struct svg *svg)
{
    *svg = (struct svg){0};
    svg->body = open_memstream(&svg->text, &svg->length);
    return svg->body ? HL_OK : HL_NO_MEMORY;
}

hl_status svg_finish(struct svg *svg, const char *title, FILE *out)
{
    bool whole = !ferror(svg->body);
    whole &= fclose(svg->body) == 0;
    double width = svg->right + SVG_MARGIN, height = svg->bottom + SVG_MARGIN;
    if (whole) {
        fprintf(out,
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
                "viewBox=\"0 0 %.0f %.0f\" role=\"img\" "
                "font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\">\n<title>",
                width, height, width, height);
        print_xml(out, "", title);
        fprintf(out, "</title>\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n%s</svg>\n",
                svg->text);
    }
    free(svg->text);
    return whole ? HL_OK : HL_NO_MEMORY;
}

static void reach(struct svg *svg, double x, double y)
{
    svg->right = fmax(svg->right, x);
    svg->bottom = fmax(svg->bottom, y);
}

void svg_text(struct svg *svg, struct spot at, unsigned style, const char *format, ...)
{
    static const char *const anchors[] = {"", " text-anchor=\"middle\"", " text-anchor=\"end\""};
    char text[sizeof(struct hl_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    unsigned side = style % TEXT_BOLD;
    fprintf(svg->body, "<text x=\"%.0f\" y=\"%.0f\"%s%s%s>", at.x, at.y + 4, anchors[side],
            style & TEXT_BOLD ? " font-weight=\"bold\"" : "",
            style & TEXT_FAINT ? " fill=\"#595959\"" : "");
    print_xml(svg->body, "", text);
    fputs("</text>\n", svg->body);
    double width = SVG_LETTER_WIDTH * (double)text_width(text, strlen(text));
    reach(svg, at.x + width * (TEXT_RIGHT - side) / 2, at.y);
}

double svg_paragraph(struct svg *svg, double y, unsigned style, const char *text)
{
    for (; *text; y += SVG_LINE_HEIGHT) {
        size_t length = strcspn(text, " ");
        for (size_t next; text[length] && (next = length + 1 + strcspn(text + length + 1, " ")) <=
                                              PARAGRAPH_LETTERS;)
            length = next;
        svg_text(svg, (struct spot){SVG_MARGIN, y}, style, "%.*s", (int)length, text);
        text += length + (text[length] == ' ');
    }
    return y;
}

void svg_box(struct svg *svg, struct spot corner, struct spot size, const char *colour)
{
    fprintf(svg->body, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"%s\"/>\n",
            corner.x, corner.y, size.x, size.y, colour);
    reach(svg, corner.x + size.x, corner.y + size.y);
}

void svg_line(struct svg *svg, struct spot from, struct spot to, const char *colour)
{
    fprintf(svg->body, "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"%s\"/>\n", from.x, from.y, to.x,
            to.y, colour);
    reach(svg, fmax(from.x, to.x), fmax(from.y, to.y));
}

void svg_error_bar(struct svg *svg, struct spot from, struct spot to, const char *colour)
{
    const char *across = from.y == to.y ? "m0 -4v8m0 -4" : "m-4 0h8m-4 0";
    fprintf(svg->body, "<path class=\"error-bar\" d=\"M%.1f %.1f%sL%.1f %.1f%s\" stroke=\"%s\"/>\n",
            from.x, from.y, across, to.x, to.y, across, colour);
}

void svg_marker(struct svg *svg, struct spot at, size_t series)
{
    static const char *const shapes[] = {
        "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0 -7 0", "m-3 -3h6v6h-6z", "m0 -4.5l4 7.5h-8z",
        "m0 -4.5l4.5 4.5l-4.5 4.5l-4.5 -4.5z", "m0 4.5l4 -7.5h-8z"};
    fprintf(svg->body, "<path d=\"M%.1f %.1f%s\" fill=\"%s\"/>\n", at.x, at.y,
            shapes[series % COUNT_OF(shapes)], svg_colour(series));
}
