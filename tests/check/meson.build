program = executable('test_function', 'test_function.c', dependencies: [test_support, toy_dep])
test('check/function', program, kwargs: tap)
