/* Runs a Lisp program from the standard input, and prints the value of its last expression. */
#include "lisp.h"

#include <heaplab/record.h>
#include <stdlib.h>
#include <unistd.h>

static void fail(const char *message)
{
    fprintf(stderr, "lisp: %s\n", message);
    exit(1);
}

/* With vm.referee=1, a breakpoint here stops a debugger in the call that made the mistake. */
static void report(void *user, const char *finding)
{
    (void)user;
    fail(finding);
}

int main(int argc, char **argv)
{
    struct hl_vm_config config = {.size = sizeof config, .on_finding = report};
    const char *recording = NULL;
    int option;
    while ((option = getopt(argc, argv, "s:o:")) == 's' || option == 'o')
        *(option == 's' ? &config.settings : &recording) = optarg;
    if (option != -1 || optind < argc)
        fail("usage: lisp [-s SETTINGS] [-o RECORDING] < PROGRAM");

    char *source = NULL;
    size_t capacity = 0;
    if (getdelim(&source, &capacity, '\0', stdin) < 0)
        fail("there is no program on the standard input");

    struct hl_error error;
    struct lisp lisp;
    hl_vm *vm;
    hl_recorder *recorder = NULL;
    if (hl_vm_create(&config, &vm, &error) != HL_OK ||
        (recording && hl_record_start(vm, recording, NULL, &recorder, &error) != HL_OK))
        fail(error.message);
    bool succeeded = lisp_open(&lisp, vm) && lisp_run(&lisp, source, stdout);
    if (succeeded)
        putchar('\n');
    if (recorder && hl_record_finish(recorder, &error) != HL_OK)
        fail(error.message);
    hl_vm_destroy(vm);
    free(source);
    if (!succeeded)
        fail(lisp.error);
    return 0;
}
