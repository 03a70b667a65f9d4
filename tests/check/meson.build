program = executable('test_function', 'test_function.c', dependencies: [test_support, toy_dep])
test('check/function', program, kwargs: tap)

# tests/install builds it against the installed library too.
program = executable(
  'test_tagged',
  files('../../examples/plugin/tagged.c', '../../examples/plugin/test_tagged.c'),
  dependencies: [heaplab_dep, cmocka],
)
test('check/example', program, kwargs: tap)
