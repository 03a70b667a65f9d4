long_rounds = {'cases': '400', 'embedded_programs': '40'}
# These link the library alone, which shows that the referee needs only libc.
foreach name : ['collector_faults', 'cases', 'embedded_findings', 'embedded_programs']
  program = executable('test_' + name, 'test_@0@.c'.format(name), dependencies: [test_support, toy_dep])
  test('referee/' + name, program, kwargs: tap)
  if name in long_rounds
    test('referee/@0@_long'.format(name), program, args: long_rounds[name], suite: 'long', kwargs: tap)
  endif
endforeach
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
