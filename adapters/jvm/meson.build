gc_log_line_source = files('gc_log_line.c')
if not have_jdk
  subdir_done()
endif

jvm_agent = static_library(
  'heaplab-jvm-agent',
  java_signature_source,
  gc_log_line_source,
  files(
    'backend.c',
    'census.c',
    'census_tags.c',
    'census_truth.c',
    'entry.c',
    'events.c',
    'fields.c',
    'gc_log.c',
    'histogram.c',
    'hooks.c',
    'log_outputs.c',
    'marker.c',
    'marks.c',
    'names.c',
    'older_objects.c',
    'program.c',
    'session.c',
    'tags.c',
    'walks.c',
    'ground_truth.c',
  ),
  c_args: jdk_args,
  dependencies: agent_common_dep,
)

jvm_agent_exports = meson.current_source_dir() / 'exports.map'
jvm_agent_linking = {
  'link_whole': jvm_agent,
  'dependencies': agent_common_dep,
  'link_depends': jvm_agent_exports,
  'link_args': ['-Wl,-z,nodelete', '-Wl,--version-script=' + jvm_agent_exports],
}
