foreach name : ['copying', 'generations', 'handles']
  program = executable('test_' + name, 'test_@0@.c'.format(name), dependencies: [test_support, toy_dep])
  test('gc/' + name, program, kwargs: tap)
endforeach
