project(
  'heaplab',
  'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: [
    'c_std=c17',
    'warning_level=3',
    'buildtype=release',
    'b_ndebug=if-release',
    'pkgconfig.relocatable=true',
  ],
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

# Lengths are counted in 64 bits everywhere. With a narrower size_t, each that has been checked
# against the memory that it lies in would need a cast.
if cc.sizeof('size_t') < 8
  add_project_arguments('-Wno-conversion', language: 'c')
endif
# The x87 unit keeps extra bits, so its results would round differently.
if host_machine.cpu_family() == 'x86'
  add_project_arguments('-msse2', '-mfpmath=sse', language: 'c')
endif

public_folders = ['include']
foreach folder : ['base', 'check', 'profapi', 'profilers', 'record', 'toyvm']
  public_folders += folder / 'include'
endforeach
public_includes = include_directories(public_folders)
includes = [include_directories('.'), public_includes]
for_browser = host_machine.system() == 'emscripten'
libc = for_browser ? [] : [dependency('threads'), dependency('dl'), cc.find_library('m', required: false)]

core_sources = []
subdir('base')
subdir('profapi')
subdir('profilers')

# Everything that a real runtime's agent shares with the toy.
core = static_library('heaplab-core', core_sources, include_directories: includes, dependencies: libc)
core_dep = declare_dependency(link_with: core, include_directories: includes, dependencies: libc)

toy_sources = []
subdir('gc')
subdir('toyvm')
subdir('referee')
subdir('check')
toy = static_library('heaplab-toy', toy_sources, dependencies: core_dep)
toy_dep = declare_dependency(link_with: toy, dependencies: core_dep)

if for_browser
  lab_sources = []
  subdir('workloads/scenario')
  subdir('lab/explain')
  subdir('lab/playground')
  subdir_done()
endif

subdir('packaging')

# All that follows needs more than libc. A subproject leaves it out unless asked.
have_program = get_option('program').disable_auto_if(meson.is_subproject()).allowed()
subdir('workloads')
if have_program
  subdir('trace')
  subdir('runtimes')
  subdir('adapters/common')
  subdir('record')
  subdir('adapters/clr')
  subdir('adapters/jvm')

  # In the build folder the agents lie beside the program. Installed, it finds them from its own place.
  agent_folder = get_option('prefix') / get_option('libdir') / 'heaplab'
  agents_from_program = run_command(
    ['realpath', '-ms', '--relative-to', get_option('prefix') / get_option('bindir'), agent_folder],
    check: true,
  ).stdout().strip()
  as_agent = {'install': true, 'install_dir': agent_folder}
  shared_library('heaplab-clr', link_args: clr_agent_link_args, kwargs: clr_agent_linking + as_agent)
  if have_jdk
    shared_library('heaplab-jvm', kwargs: jvm_agent_linking + as_agent)
    # Profilers read its symbols and walk its frames, so it is built plainly.
    shared_module(
      'jvm-stand-in',
      'hosts/jvm/stand_in.c',
      name_prefix: '',
      c_args: jdk_args + ['-fomit-frame-pointer', '-fno-optimize-sibling-calls'],
      link_args: ['-Wl,-soname,libjvm.so', '-Wl,-Bsymbolic'],
      include_directories: includes,
      dependencies: libc,
      override_options: ['b_lto=false', 'b_sanitize=none'],
      kwargs: as_agent,
    )
  endif

  subdir('hosts')
  subdir('lab')
  # Only programs link jemalloc: it cannot be loaded by dlopen, and it conflicts with the sanitizers.
  jemalloc = dependency('jemalloc', required: get_option('jemalloc'))
  heaplab = executable(
    'heaplab',
    'lab/cli/main.c',
    dependencies: [lab_dep, jemalloc],
    link_args: '-Wl,--export-dynamic-symbol=__?san_default_*',  # for a sanitizer that is preloaded
    install: true,
  )

  # The page is made from the program's own help, so the program has to run here.
  if not meson.is_cross_build()
    custom_target(
      output: 'heaplab.1',
      command: [find_program('python3'), files('packaging/reference.py'), heaplab, 'man'],
      capture: true,
      install: true,
      install_dir: get_option('mandir') / 'man1',
    )
  endif
  install_data(
    'packaging/heaplab.bash',
    rename: 'heaplab',
    install_dir: get_option('datadir') / 'bash-completion/completions',
  )
  documents = get_option('datadir') / 'doc/heaplab'
  install_data('README.md', 'CHANGELOG.md', 'CONTRIBUTING.md', 'LICENSE', install_dir: documents)
  install_subdir('docs', install_dir: documents)
  install_subdir('examples', install_dir: documents, exclude_directories: 'leaks/obj')
endif

if not meson.is_subproject()
  subdir('examples')
  if have_program
    subdir('bench')
  endif
endif

if get_option('tests')
  subdir('tests')
endif
