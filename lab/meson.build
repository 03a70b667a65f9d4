lab_deps = [
  workloads_dep,
  hosts_dep,
  agent_common_dep,
  dependency('jansson', version: '>= 2.13'),
  dependency('libxxhash'),
  dependency('libprotobuf-c'),
  dependency('zlib'),
]

lab_sources = files('cli/verbs.c')
foreach folder : ['output', 'run', 'command', 'calls', 'check', 'compare', 'course', 'explain', 'heap', 'list', 'pauses', 'record']
  subdir(folder)
endforeach

have_pages = get_option('html').require(
  import('fs').is_file(get_option('d3')),
  error_message: 'D3 is not at @0@; install node-d3, or set -Dd3'.format(get_option('d3')),
).allowed()
page_sources = have_pages ? files('cli/page/page.html', get_option('d3'), get_option('d3_licence')) : []
lab_sources += custom_target(
  output: 'page.c',
  depfile: 'page.d',
  command: [find_program('python3'), files('../tools/inline_page.py'), '@OUTPUT@', '@DEPFILE@', page_sources],
)

lab = static_library(
  'heaplab-lab',
  lab_sources,
  c_args: '-DAGENTS_FROM_PROGRAM="@0@"'.format(agents_from_program),
  dependencies: lab_deps,
)
lab_dep = declare_dependency(link_with: lab, dependencies: lab_deps)
