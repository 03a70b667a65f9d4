foreach name : ['threads']
  program = executable('test_' + name, 'test_@0@.c'.format(name), dependencies: [test_support, toy_dep])
  test('profilers/' + name, program, kwargs: tap)
endforeach
