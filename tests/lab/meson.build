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
    foreach browser : ['chromium', 'firefox']
      browser_env = test_env
      browser_env.set('HEAPLAB_BROWSER', browser)
      in_browser = tap + {'env': browser_env, 'suite': 'release'}
      test('lab/output/pages_' + browser, python, args: [pages, 'Plots', 'FlameGraph', 'EveryPage'], kwargs: in_browser)
      test('lab/explain/stepper_' + browser, python, args: files('explain/test_stepper.py'), kwargs: in_browser)
      # The engine is the same in both browsers, so Firefox repeats most of its tests only at length.
      playground = files('playground/test_playground.py')
      if browser == 'firefox'
        test('lab/playground/firefox_whole', python, args: playground, kwargs: in_browser + {'suite': 'long'})
        playground += ['large_heap', 'whole_program', 'phone', 'an_error', 'for_ever', 'Lessons', 'carries', 'saved_file']
      endif
      test('lab/playground/' + browser, python, args: playground, kwargs: in_browser)
    endforeach
    test('lab/output/page_sizes', python, args: [pages, 'Sizes'], suite: 'long', kwargs: tap)
  endif
endif
