# Every test program speaks TAP. Suite `release` is left out of the sanitized build, and suite `long`
# runs only in `./dev test --long`. Suite `threads` also runs under ThreadSanitizer.
test_env = environment({
  'CMOCKA_MESSAGE_OUTPUT': 'TAP',
  'HEAPLAB_BUILD': meson.project_build_root(),
  'HEAPLAB_DATA': meson.project_source_root() / '../shared/data',
  'HEAPLAB_HAS_LUA': (have_program and lua.found()).to_string(),
  'PYTHONDONTWRITEBYTECODE': '1',
  'PYTHONPATH': meson.current_source_dir() / 'support',
})
tap = {'protocol': 'tap', 'env': test_env, 'timeout': 600}
python = find_program('python3')

cmocka = dependency('cmocka')
test_support = declare_dependency(
  link_with: static_library('test-support', 'support/support.c', dependencies: [core_dep, cmocka]),
  dependencies: [core_dep, cmocka],
)

subdir('base')
subdir('gc')
subdir('toyvm')
subdir('profilers')
subdir('referee')
program = executable('test_lisp', '../examples/lisp/test_lisp.c', link_with: lisp, dependencies: [heaplab_dep, cmocka])
test('examples/lisp', program, kwargs: tap)
subdir('machines')
subdir('check')
if not have_program
  subdir_done()
endif

subdir('workloads')
subdir('lab')
test('examples', python, args: files('examples/test_examples.py'), kwargs: tap)
test('tools', python, args: files('tools/test_layout.py'), suite: 'release', kwargs: tap)
test('tools/abi', python, args: files('tools/test_abi.py'), suite: 'release', kwargs: tap)
subdir('trace')
subdir('record')
subdir('adapters/common')
subdir('adapters/jvm')
subdir('hosts/jvm')
test('lab/cli/record', python, args: files('lab/cli/test_record.py'), kwargs: tap)
test('lab/cli/outputs', python, args: files('lab/cli/test_outputs.py'), kwargs: tap)
test('lab/cli/recordings', python, args: files('lab/cli/test_recordings.py'), kwargs: tap)
subdir('adapters/clr')
subdir('hosts/clr')
subdir('bench')
subdir('fuzz')
subdir('install')
subdir('soak')
manual = files('docs/test_manual.py')
test('docs', python, args: [manual, 'quick', 'Pages'], suite: 'release', kwargs: tap)
test('docs/leaks', python, args: files('docs/test_leaks_and_pauses.py'), suite: 'release', kwargs: tap)
test('docs/whole', python, args: [manual, 'whole'], suite: 'long', kwargs: tap + {'timeout': 3600})
