# A project of its own: copy this folder. It uses an installed heaplab, or else the headers of the source
# folder that -Dheaplab names. `meson test` needs the installed library, and cmocka.
project('tagged', 'c', default_options: ['c_std=c17', 'warning_level=2', 'buildtype=debugoptimized'])

libc = [dependency('threads'), meson.get_compiler('c').find_library('m')]
if get_option('heaplab') == ''
  heaplab = dependency('heaplab')
  headers = heaplab.partial_dependency(compile_args: true)
  cmocka = dependency('cmocka', required: false, disabler: true)
  test('tagged', executable('test_tagged', 'test_tagged.c', 'tagged.c', dependencies: [heaplab, cmocka, libc]))
else
  source = meson.current_source_dir() / get_option('heaplab')
  headers = declare_dependency(compile_args: ['-I' + source / 'base/include', '-I' + source / 'profapi/include'])
endif
shared_module('tagged', 'tagged.c', name_prefix: '', dependencies: [headers, libc], gnu_symbol_visibility: 'hidden')
