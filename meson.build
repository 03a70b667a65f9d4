project(
  'heaplab',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c17', 'warning_level=3', 'buildtype=release', 'b_ndebug=if-release'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DHEAPLAB_VERSION="@0@"'.format(meson.project_version()),
  # A fused multiply-add rounds differently, and results must not depend on the compiler.
  '-ffp-contract=off',
  '-fvisibility=hidden',
  '-Wconversion',
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wmissing-prototypes',
  '-Wno-missing-field-initializers',
  language: 'c',
)

includes = include_directories(
  '.',
  'base/include',
  'profapi/include',
  'profilers/include',
  'toyvm/include',
)
libc = [dependency('threads'), dependency('dl'), cc.find_library('m', required: false)]

core_sources = []
subdir('base')
subdir('profapi')
subdir('profilers')

# Everything that a real runtime's agent shares with the toy.
core = static_library('heaplab-core', core_sources, include_directories: includes, dependencies: libc)
core_dep = declare_dependency(link_with: core, include_directories: includes, dependencies: libc)

subdir('trace')
subdir('adapters/common')
subdir('adapters/clr')
subdir('adapters/jvm')

# The agents are built here so that they lie beside the program.
shared_library('heaplab-clr', link_args: clr_agent_link_args, kwargs: clr_agent_linking)
if have_jdk
  shared_library('heaplab-jvm', kwargs: jvm_agent_linking)
endif

hosts = static_library('heaplab-hosts', host_sources, c_args: host_args, dependencies: core_dep)
hosts_dep = declare_dependency(link_with: hosts, dependencies: [core_dep, dependency('dl')])

toy_sources = []
subdir('gc')
subdir('toyvm')
toy = static_library('heaplab-toy', toy_sources, dependencies: core_dep)
toy_dep = declare_dependency(link_with: toy, dependencies: core_dep)

subdir('lab')
# Only programs link jemalloc: it cannot be loaded by dlopen, and it conflicts with the sanitizers.
jemalloc = dependency('jemalloc', required: get_option('jemalloc'))
heaplab = executable(
  'heaplab',
  cli_sources,
  dependencies: [lab_dep, agent_common_dep, jemalloc],
  install: true,
)

subdir('examples')
subdir('bench')

if get_option('tests')
  subdir('tests')
endif
