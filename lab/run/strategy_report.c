/* What reports say of a strategy itself: what it can answer, and which real runtimes can host it.
 */
#include "lab/run/report_parts.h"

const struct view answers_view = {
    "name|counts|identity|deaths|ages|sites|bounded|on_java|on_dotnet", "\n"};

void describe_answers(struct row row, const struct hl_strategy *strategy)
{
    uint32_t answers = strategy->answers;
    const char *counts = answers & HL_ANSWERS_EXACT      ? "exact"
                         : answers & HL_ANSWERS_ESTIMATE ? "estimated"
                                                         : "none";
    const char *on_dotnet = !strategy->clr                          ? "no"
                            : strategy->flags & HL_NEEDS_HEADER_TAG ? "unsupported"
                                                                    : "yes";
    COLUMN(row, "name", .heading = "can answer", .shown = strategy->name, .align = 'l');
    COLUMN(row, "counts", AS_TEXT(counts));
    COLUMN(row, "on_dotnet", AS_TEXT(on_dotnet), "on .NET");
    COLUMN(row, "on_java", AS_TEXT(strategy->jvmti ? "yes" : "no"), "on Java");
    COLUMN(row, "identity", AS_FLAG(answers & HL_ANSWERS_IDENTITY));
    COLUMN(row, "deaths", AS_FLAG(answers & HL_ANSWERS_DEATHS));
    COLUMN(row, "ages", AS_FLAG(answers & HL_ANSWERS_AGES));
    COLUMN(row, "sites", AS_FLAG(answers & HL_ANSWERS_SITES));
    COLUMN(row, "bounded", AS_FLAG(answers & HL_ANSWERS_BOUNDED));
}
