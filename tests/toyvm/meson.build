foreach name : ['clr_surface', 'jvmti_surface', 'vm']
  program = executable('test_' + name, 'test_@0@.c'.format(name), dependencies: [test_support, toy_dep])
  test('toyvm/' + name, program, kwargs: tap)
endforeach
