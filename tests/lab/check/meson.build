foreach name : ['ageless', 'odd']
  shared_module(name, name + '.c', kwargs: plugin_linking)
endforeach
foreach flaw : ['abi', 'entry', 'size', 'name', 'taken', 'list', 'find', 'setting', 'clash', 'old', 'abort', 'pause']
  shared_module('flawed-' + flaw, 'flawed.c', c_args: '-DFLAW_' + flaw.to_upper(), kwargs: plugin_linking)
endforeach
if have_jdk
  shared_module('mishaps', 'mishaps.c', c_args: jdk_args, include_directories: includes)
endif
executable('by_function', 'by_function.c', dependencies: heaplab_dep)
subdir('profile')

foreach name : ['check', 'plugins']
  test('lab/check/' + name, python, args: files('test_@0@.py'.format(name)), kwargs: tap)
endforeach
foreach name : ['gallery', 'verdicts', 'whole']
  test('lab/check/' + name, python, args: files('test_@0@.py'.format(name)), suite: 'release', kwargs: tap)
endforeach
test('lab/check/long', python, args: files('test_long.py'), suite: 'long', kwargs: tap)

foreach name : ['clr_faults', 'sampler_faults']
  program = executable('test_' + name, 'test_@0@.c'.format(name), dependencies: [test_support, toy_dep])
  test('lab/check/' + name, program, kwargs: tap)
endforeach
test('lab/check/sampler_faults_long', program, args: 'long', suite: 'long', kwargs: tap)

subdir('sanitized')
