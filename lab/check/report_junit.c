/* JUnit XML. A test case is one finding, or else a profiler, or a source in a folder. */
#include "lab/check/check.h"
#include "lab/output/xml.h"

#include <stdlib.h>

struct junit {
    FILE *out; /* takes the test cases, which the counts must come before */
    size_t tests, failures, errors, skipped;
    bool out_of_memory;
};

struct test_case {
    const struct checkup *checkup;
    const char *part; /* follows the profiler's name, or NULL */
    enum check_verdict verdict;
    const struct failure *failure; /* or NULL */
    bool has_evidence;
};

static void print_details(const struct test_case *test, FILE *out)
{
    if (test->failure)
        print_failure(test->failure, out);
    else if (test->verdict == CHECK_UNJUDGED)
        print_ways_to_be_judged(test->checkup, out);
}

static void print_its_evidence(const struct test_case *test, FILE *out)
{
    print_evidence(test->checkup, out);
}

static void print_as_xml(struct junit *junit, const char *before, const struct test_case *test,
                         void (*print)(const struct test_case *test, FILE *out))
{
    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    if (stream)
        print(test, stream);
    junit->out_of_memory |= !stream || fclose(stream) != 0;
    print_xml(junit->out, before, text);
    free(text);
}

static void print_trouble(struct junit *junit, const struct test_case *test)
{
    const struct finding *finding = test->failure ? &test->failure->run.attempt.finding : NULL;
    bool failed = test->verdict == CHECK_FAILED;
    const char *element = failed ? "failure" : "error";
    ++*(failed ? &junit->failures : &junit->errors);
    fprintf(junit->out, "      <%s type=\"%s\"", element,
            failed && finding ? finding->name : check_verdict_name(test->verdict));
    print_xml(junit->out, " message=\"",
              (finding ? &finding->text : &test->checkup->note)->message);
    print_as_xml(junit, "\">\n", test, print_details);
    fprintf(junit->out, "</%s>\n", element);
}

static void print_test_case(struct junit *junit, struct test_case test)
{
    junit->tests++;
    print_xml(junit->out, "    <testcase classname=\"heaplab.check\" name=\"",
              test.checkup->strategy->name);
    if (test.part)
        print_xml(junit->out, ": ", test.part);
    fputs("\">\n", junit->out);
    if (test.verdict == CHECK_REFUSED) {
        junit->skipped++;
        fputs("      <skipped message=\"the profiler refused this run\"/>\n", junit->out);
    } else if (test.verdict != CHECK_PASSED) {
        print_trouble(junit, &test);
    }
    if (test.has_evidence) {
        print_as_xml(junit, "      <system-out>\n", &test, print_its_evidence);
        fputs("</system-out>\n", junit->out);
    }
    fputs("    </testcase>\n", junit->out);
}

/* The first finding takes the test case's own name, and others add what they are to it. In a
 * folder, a NULL `source` takes the findings that came from none. */
static void print_findings(struct junit *junit, struct test_case test,
                           const struct experiment *source)
{
    const char *stem = test.part;
    struct hl_error part;
    for (const struct failure *each = test.checkup->failure; each; each = each->next) {
        const struct finding *finding = &each->run.attempt.finding;
        if (test.checkup->options->is_suite && each->origin != source)
            continue;
        if (test.failure) {
            error_set(&part, "%s%s%s%s%s", stem ? stem : "", stem ? ": " : "", finding->name,
                      finding->about[0] ? ", " : "", finding->about);
            test.part = part.message;
            test.has_evidence = false;
        }
        test.failure = each;
        test.verdict = finding_is_fault(finding) ? CHECK_FAILED : CHECK_INCONCLUSIVE;
        print_test_case(junit, test);
    }
    if (!test.failure)
        print_test_case(junit, test);
}

static void print_checkup(struct junit *junit, const struct checkup *checkup)
{
    const struct check_options *options = checkup->options;
    bool has_own_case = !options->is_suite || checkup->evidence.refused == checkup->evidence.runs;
    for (const struct failure *each = checkup->failure; each; each = each->next)
        has_own_case |= !each->origin;
    for (size_t i = 0; options->is_suite && i < options->source_count; i++)
        print_findings(junit,
                       (struct test_case){checkup, options->sources[i].source.name,
                                          checkup->source_verdicts[i], .has_evidence = i == 0},
                       &options->sources[i]);
    if (has_own_case)
        print_findings(
            junit, (struct test_case){checkup, NULL, checkup->verdict, .has_evidence = true}, NULL);
}

hl_status print_check_junit(const struct check_report *report, FILE *out)
{
    char *cases = NULL;
    size_t length;
    struct junit junit = {open_memstream(&cases, &length)};
    if (!junit.out)
        return HL_NO_MEMORY;
    for (size_t i = 0; i < report->count; i++)
        print_checkup(&junit, &report->checkups[i]);
    junit.out_of_memory |= fclose(junit.out) != 0;
    if (!junit.out_of_memory)
        fprintf(out,
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
                "  <testsuite name=\"heaplab check\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
                "skipped=\"%zu\">\n%s  </testsuite>\n</testsuites>\n",
                junit.tests, junit.failures, junit.errors, junit.skipped, cases);
    free(cases);
    return junit.out_of_memory ? HL_NO_MEMORY : HL_OK;
}
