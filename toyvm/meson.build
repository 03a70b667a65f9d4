toy_sources += files(
  'allocate.c',
  'clr_collection.c',
  'clr_info.c',
  'clr_walks.c',
  'collect.c',
  'handles.c',
  'jvmti_functions.c',
  'surfaces.c',
  'tag_table.c',
  'threads.c',
  'types.c',
  'vm.c',
)
