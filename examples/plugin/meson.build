# A project of its own: copy this folder, and set -Dheaplab to heaplab's source folder.
project('tagged', 'c', default_options: ['c_std=c17', 'warning_level=2', 'buildtype=debugoptimized'])

heaplab = meson.current_source_dir() / get_option('heaplab')
shared_module(
  'tagged',
  'tagged.c',
  name_prefix: '',
  c_args: ['-I' + heaplab / 'base/include', '-I' + heaplab / 'profapi/include'],
  dependencies: [dependency('threads'), meson.get_compiler('c').find_library('m')],
  gnu_symbol_visibility: 'hidden',
)
