trace_fixtures = declare_dependency(
  link_with: static_library('trace-fixtures', 'fixtures.c', dependencies: [test_support, trace_dep]),
  dependencies: [test_support, trace_dep],
)

foreach name : ['contract']
  program = executable('test_' + name, 'test_@0@.c'.format(name), dependencies: trace_fixtures)
  test('trace/' + name, program, kwargs: tap)
endforeach
