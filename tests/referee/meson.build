# These link the library alone, which shows that the referee needs only libc.
foreach name : ['collector_faults', 'cases']
  program = executable('test_' + name, 'test_@0@.c'.format(name), dependencies: [test_support, toy_dep])
  test('referee/' + name, program, kwargs: tap)
endforeach
test('referee/cases_long', program, args: '400', suite: 'long', kwargs: tap)
if not have_program
  subdir_done()
endif

foreach name : ['strategy_faults', 'random_programs']
  program = executable('test_' + name, 'test_@0@.c'.format(name), dependencies: [test_support, lab_dep])
  test('referee/' + name, program, kwargs: tap)
endforeach
test('referee/random_programs_more', program, args: '16', suite: 'release', kwargs: tap)
test('referee/random_programs_long', program, args: '150', suite: 'long', kwargs: tap)
shared_module('forcer', 'forcer.c', kwargs: plugin_linking)
test('referee/mutants', python, args: files('test_mutants.py'), suite: 'release', kwargs: tap)
