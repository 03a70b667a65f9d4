trace_test_needs = [test_support, trace_dep, toy_dep]
trace_fixtures = declare_dependency(
  link_with: static_library(
    'trace-fixtures',
    files('fixtures.c', 'toy_program.c', 'watch.c'),
    dependencies: trace_test_needs,
  ),
  dependencies: trace_test_needs,
)

foreach name : ['background', 'contract', 'damage', 'program_name', 'recorder', 'replay']
  program = executable('test_' + name, 'test_@0@.c'.format(name), dependencies: trace_fixtures)
  test('trace/' + name, program, kwargs: tap)
endforeach

test('trace/version2', python, args: files('test_version2.py'), kwargs: tap)
test('trace/real', python, args: files('test_real.py'), suite: 'release', kwargs: tap)
test('trace/fidelity', python, args: files('test_fidelity.py'), suite: ['release', 'long'], kwargs: tap)
