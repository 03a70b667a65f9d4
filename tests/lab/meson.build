subdir('heap')

test('lab/pauses', executable('test_pauses', 'test_pauses.c', dependencies: [test_support, lab_dep]), kwargs: tap)

program = executable(
  'test_schedules',
  ['test_schedules.c', 'schedule_probes.c'],
  dependencies: [test_support, lab_dep],
)
test('lab/schedules', program, kwargs: tap)
test('lab/schedules_more', program, args: '20', suite: 'release', kwargs: tap)
test('lab/schedules_long', program, args: '300', suite: 'long', kwargs: tap)

# The sanitizers end a program that asks for too much memory.
program = executable('test_trial', 'test_trial.c', dependencies: [test_support, lab_dep])
test('lab/trial', program, suite: 'release', kwargs: tap)

subdir('check')

foreach name : ['cli', 'files', 'sweep', 'workloads']
  test('lab/' + name, python, args: files('test_@0@.py'.format(name)), kwargs: tap)
endforeach
limits = files('test_limits.py')
test('lab/limits', python, args: [limits, 'Limits', 'Writing'], kwargs: tap)
test('lab/address_space', python, args: [limits, 'AddressSpace'], suite: 'release', kwargs: tap)
foreach name : ['accuracy', 'determinism', 'real_data']
  test('lab/' + name, python, args: files('test_@0@.py'.format(name)), suite: 'release', kwargs: tap)
endforeach
test('lab/full_size', python, args: files('test_full_size.py'), suite: 'long', kwargs: tap)
test('lab/accuracy_full', python, args: files('test_accuracy_full.py'), suite: 'long', kwargs: tap + {'timeout': 3600})

test('lab/explain', python, args: files('test_explain.py'), kwargs: tap)
if lua.found()
  test('lab/scenarios', python, args: files('test_scenarios.py'), kwargs: tap)
  test('lab/scenario_writer', executable('test_scenario_writer', 'test_scenario_writer.c', dependencies: [test_support, lab_dep]), kwargs: tap)
endif

foreach name : ['gcstats', 'calls']
  test('lab/' + name, python, args: files('test_@0@.py'.format(name)), kwargs: tap)
endforeach

program = executable('test_columns', 'output/test_columns.c', dependencies: [test_support, lab_dep])
test('lab/output/columns', program, kwargs: tap)
test('lab/output/names', python, args: files('output/test_names.py'), kwargs: tap)
if have_pages
  test('lab/output/html', python, args: files('output/test_html.py'), kwargs: tap)
  if lua.found()
    pages = files('output/test_pages.py')
    test('lab/output/pages', python, args: [pages, 'Stepper', 'Plots', 'EveryPage'], suite: 'release', kwargs: tap)
    test('lab/output/page_sizes', python, args: [pages, 'Sizes'], suite: 'long', kwargs: tap)
  endif
endif
