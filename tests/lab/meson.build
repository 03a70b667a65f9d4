subdir('heap')
subdir('check')

program = executable('test_pauses', 'pauses/test_pauses.c', dependencies: [test_support, lab_dep])
test('lab/pauses/pauses', program, kwargs: tap)

program = executable(
  'test_schedules',
  ['run/test_schedules.c', 'run/schedule_probes.c'],
  dependencies: [test_support, lab_dep],
)
test('lab/run/schedules', program, kwargs: tap)
test('lab/run/schedules_more', program, args: '20', suite: 'release', kwargs: tap)
test('lab/run/schedules_long', program, args: '300', suite: 'long', kwargs: tap)

program = executable('test_timing', 'compare/test_timing.c', dependencies: [test_support, lab_dep])
test('lab/compare/timing', program, kwargs: tap)

# The sanitizers end a program that asks for too much memory.
program = executable('test_trial', 'run/test_trial.c', dependencies: [test_support, lab_dep])
test('lab/run/trial', program, suite: 'release', kwargs: tap)

foreach path : ['calls/calls', 'cli/cli', 'compare/ranking', 'compare/report', 'compare/sweep', 'explain/explain', 'pauses/gcstats']
  test('lab/' + path, python, args: files(path.replace('/', '/test_') + '.py'), kwargs: tap)
endforeach
if lua.found()
  test('lab/course', python, args: files('course/test_course.py'), kwargs: tap)
  test('lab/background', python, args: files('test_background.py'), kwargs: tap)
endif
test('lab/explain/recorded', python, args: files('explain/test_recorded.py'), kwargs: tap)
test('lab/cli/options', python, args: files('cli/test_options.py'), suite: 'release', kwargs: tap)
limits = files('cli/test_limits.py')
test('lab/cli/limits', python, args: [limits, 'Limits', 'Writing'], kwargs: tap)
test('lab/cli/address_space', python, args: [limits, 'AddressSpace'], suite: 'release', kwargs: tap)
foreach name : ['accuracy', 'cycles', 'determinism']
  test('lab/compare/' + name, python, args: files('compare/test_@0@.py'.format(name)), suite: 'release', kwargs: tap)
endforeach
test('lab/compare/full_size', python, args: files('compare/test_full_size.py'), suite: 'long', kwargs: tap)
test('lab/compare/accuracy_full', python, args: files('compare/test_accuracy_full.py'), suite: 'long', kwargs: tap + {'timeout': 3600})

program = executable('test_columns', 'output/test_columns.c', dependencies: [test_support, lab_dep])
test('lab/output/columns', program, kwargs: tap)
test('lab/output/names', python, args: files('output/test_names.py'), kwargs: tap)
if have_pages
  test('lab/output/html', python, args: files('output/test_html.py'), kwargs: tap)
  if lua.found()
    pages = files('output/test_pages.py')
    # Each has its script, the tests that Chromium runs, and the few that Firefox runs too. Firefox is
    # slow, so it runs the rest only at length.
    in_browsers = {
      'lab/output/pages': [pages, ['Plots', 'FlameGraph', 'EveryPage'], ['keys', 'EveryPage']],
      'lab/explain/stepper': [files('explain/test_stepper.py'), [], ['keys_and', 'keyboard', 'phone']],
      'lab/playground/page': [files('playground/test_playground.py'), [], ['whole_program', 'phone', 'an_error', 'carries']],
    }
    firefox_env = test_env
    firefox_env.set('HEAPLAB_BROWSER', 'firefox')
    firefox = tap + {'env': firefox_env}
    foreach name, tests : in_browsers
      test(name + '_chromium', python, args: [tests[0], tests[1]], suite: 'release', kwargs: tap)
      test(name + '_firefox', python, args: [tests[0], tests[2]], suite: 'release', kwargs: firefox)
      test(name + '_firefox_whole', python, args: [tests[0], tests[1]], suite: 'long', kwargs: firefox)
    endforeach
    test('lab/output/page_sizes', python, args: [pages, 'Sizes'], suite: 'long', kwargs: tap)
  endif
endif
