# libheaplab-record, as others link it. Like libheaplab it is made from one object, in which all but its
# own public names are local. Calls of the VM are left for libheaplab to resolve.
record = static_library('heaplab-record-own', 'record.c', dependencies: agent_common_dep)
record_joined = custom_target(
  input: [record, agent_common, trace, core],
  output: 'joined.o',
  command: [find_program('ld'), '-r', '--force-group-allocation', '--undefined=hl_record_start', '@INPUT@', '-o', '@OUTPUT@'],
)
record_sealed = custom_target(
  input: record_joined,
  output: 'heaplab-record.o',
  command: [find_program('objcopy'), '--wildcard', '--keep-global-symbol=hl_record_*', '@INPUT@', '@OUTPUT@'],
)
record_needs = libc + [dependency('libzstd'), dependency('libxxhash')]
record_static = static_library('heaplab-record', record_sealed, link_language: 'c', install: installs)
record_shared = shared_library(
  'heaplab-record',
  record_sealed,
  link_language: 'c',
  link_with: shared,
  dependencies: record_needs,
  version: meson.project_version(),
  soversion: 0,
  install: installs,
  install_rpath: '$ORIGIN',
)

record_dep = declare_dependency(link_with: record_static, dependencies: [heaplab_dep] + record_needs)
meson.override_dependency('heaplab-record', record_dep)
if installs
  import('pkgconfig').generate(
    record_shared,
    description: 'Recordings of programs that embed heaplab',
    requires: 'heaplab =' + meson.project_version(),
    libraries_private: record_needs,
  )
endif
