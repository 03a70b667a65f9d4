embed_example = executable('embed', 'embed.c', dependencies: heaplab_dep)

plugin_linking = {'name_prefix': '', 'include_directories': includes, 'dependencies': libc}
shared_module('tagged', 'plugin/tagged.c', kwargs: plugin_linking)
subdir('gallery')
executable('table', 'table.c', dependencies: heaplab_dep)
lisp = static_library(
  'lisp',
  ['lisp/eval.c', 'lisp/primitives.c', 'lisp/text.c', 'lisp/values.c'],
  include_directories: public_includes,
)
if have_program
  executable('lisp', 'lisp/main.c', link_with: lisp, dependencies: record_dep)
  executable('record', 'record.c', dependencies: record_dep)
endif
