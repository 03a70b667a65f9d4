embed_example = executable('embed', 'embed.c', dependencies: heaplab_dep)

plugin_linking = {'name_prefix': '', 'include_directories': includes, 'dependencies': libc}
shared_module('tagged', 'plugin/tagged.c', kwargs: plugin_linking)
subdir('gallery')
executable('table', 'table.c', dependencies: heaplab_dep)
if have_program
  executable('record', 'record.c', dependencies: record_dep)
endif
