# A project of its own: copy this folder. It uses an installed heaplab's headers, or those of the source
# folder that -Dheaplab names.
project('tagged', 'c', default_options: ['c_std=c17', 'warning_level=2', 'buildtype=debugoptimized'])

if get_option('heaplab') == ''
  headers = dependency('heaplab').partial_dependency(compile_args: true)
else
  source = meson.current_source_dir() / get_option('heaplab')
  headers = declare_dependency(compile_args: ['-I' + source / 'base/include', '-I' + source / 'profapi/include'])
endif
shared_module(
  'tagged',
  'tagged.c',
  name_prefix: '',
  dependencies: [headers, dependency('threads'), meson.get_compiler('c').find_library('m')],
  gnu_symbol_visibility: 'hidden',
)
