foreach name : ['containers', 'sampling', 'settings']
  program = executable('test_' + name, 'test_@0@.c'.format(name), dependencies: test_support)
  test('base/' + name, program, kwargs: tap)
endforeach
