foreach name : ['background', 'clr_surface', 'immediates', 'jvmti_surface', 'starved', 'vm']
  program = executable('test_' + name, 'test_@0@.c'.format(name), dependencies: [test_support, toy_dep])
  test('toyvm/' + name, program, kwargs: tap)
endforeach
program = executable('test_threads_apart', 'test_threads_apart.c', dependencies: [test_support, toy_dep])
test('toyvm/threads_apart', program, suite: 'threads', kwargs: tap)
