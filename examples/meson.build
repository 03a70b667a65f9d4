embed_example = executable('embed', 'embed.c', dependencies: heaplab_dep)

plugin_linking = {'name_prefix': '', 'include_directories': includes, 'dependencies': libc}
shared_module('tagged', 'plugin/tagged.c', kwargs: plugin_linking)
subdir('gallery')
executable('table', 'table.c', dependencies: heaplab_dep)
lisp_sources = files('lisp/eval.c', 'lisp/primitives.c', 'lisp/text.c', 'lisp/values.c')
if have_program
  executable('lisp', 'lisp/main.c', lisp_sources, dependencies: record_dep)
  executable('record', 'record.c', dependencies: record_dep)
endif
