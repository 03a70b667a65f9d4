#include "lab/command/scenarios.h"

#include "adapters/common/replacing.h"
#include "base/text.h"
#include "workloads/scenario.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_saved_case(const struct source *source)
{
    static const char opening[] = "-- " SAVED_CASE_SIGNATURE;
    char line[sizeof "\xEF\xBB\xBF" - 1 + sizeof opening]; /* an editor may have added a BOM */
    FILE *file = source->kind == &scenario_file ? fopen(source->name, "r") : NULL;
    if (!file)
        return false;
    bool is_signed = fgets(line, sizeof line, file) && strstr(line, opening);
    fclose(file);
    return is_signed;
}

static bool is_folder(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

bool command_names_folder(const struct command *command)
{
    return command->operand_count == 1 && is_folder(command->operands[0]) &&
           source_find(command->operands[0], &(struct source){0}, NULL) != HL_OK;
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static hl_status add(const struct command *command, file_list *list, const char *path, int problem,
                     const char *role, struct hl_error *error)
{
    if (!problem && command->output && is_same_file(path, command->output))
        return FAIL(error, HL_INVALID, "%.1000s is %s, so heaplab will not replace it",
                    command->output, role);
    struct listed_file listed = {strdup(path), problem};
    if (listed.path && vec_push(&system_allocator, list, listed))
        return HL_OK;
    free(listed.path);
    return error_from_status(error, HL_NO_MEMORY);
}

/* Hidden files are editors' locks and the like, and are passed over. */
hl_status list_files(const struct command *command, const char *folder, const char *ending,
                     const char *role, file_list *list, struct hl_error *error)
{
    FTS *tree = access(folder, F_OK) != 0 ? NULL
                                          : fts_open((char *[]){(char *)folder, NULL},
                                                     FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (!tree)
        return FAIL(error, HL_IO, "%s: %s", folder, strerror(errno));
    hl_status status = HL_OK;
    for (FTSENT *entry; status == HL_OK && (entry = fts_read(tree));) {
        const char *path = entry->fts_path;
        if (entry->fts_level > 0 && entry->fts_name[0] == '.')
            fts_set(tree, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR)
            status = add(command, list, path, entry->fts_errno, role, error);
        else if (ends_with(path, ending) && !is_folder(path))
            status = add(command, list, path, 0, role, error);
    }
    fts_close(tree);
    return status;
}

hl_status command_list_scenarios(const struct command *command, file_list *list,
                                 struct hl_error *error)
{
    const char *folder = command->operands[0];
    TRY(list_files(command, folder, scenario_file.name, "a scenario", list, error));
    if (list->count == 0)
        return FAIL(error, HL_INVALID, "%s: there is no .lua scenario in this folder", folder);
    return HL_OK;
}

void file_list_free(file_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].path);
    vec_free(&system_allocator, list);
}
