# libheaplab, as others link it. Both forms show only the public names: the static one is linked into
# one object first, so that its hidden symbols can be made local and cannot clash with an embedder's.
# Section groups are dissolved, or the embedder's linker would discard ones whose symbols are now local.
joined = custom_target(
  input: [core, toy],
  output: 'joined.o',
  command: [find_program('ld'), '-r', '--force-group-allocation', '--whole-archive', '@INPUT@', '-o', '@OUTPUT@'],
)
sealed = custom_target(
  input: joined,
  output: 'heaplab.o',
  command: [find_program('objcopy'), '--localize-hidden', '@INPUT@', '@OUTPUT@'],
)
installs = not meson.is_subproject()
static = static_library('heaplab', sealed, link_language: 'c', install: installs)
shared = shared_library(
  'heaplab',
  link_whole: [core, toy],
  dependencies: libc,
  version: meson.project_version(),
  soversion: 0,
  install: installs,
)

heaplab_dep = declare_dependency(link_with: static, include_directories: public_includes, dependencies: libc)
meson.override_dependency('heaplab', heaplab_dep)

if installs
  foreach folder : public_folders
    install_subdir('..' / folder / 'heaplab', install_dir: get_option('includedir'))
  endforeach
  import('pkgconfig').generate(
    shared,
    description: 'A test bed for memory profilers',
    libraries_private: libc,
  )
endif
