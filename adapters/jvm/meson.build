java_signature_source = files('signature.c')

jdk = run_command('find-jdk.sh', check: false)
have_jdk = jdk.returncode() == 0
if not have_jdk
  message('No JDK 11 or later was found, so the Java agent is left out')
  subdir_done()
endif

jdk_include = jdk.stdout().strip()
jvm_agent = static_library(
  'heaplab-jvm-agent',
  java_signature_source,
  files(
    'agent/backend.c',
    'agent/census.c',
    'agent/entry.c',
    'agent/events.c',
    'agent/hooks.c',
    'agent/marker.c',
    'agent/names.c',
    'agent/tags.c',
    'agent/witness.c',
  ),
  c_args: ['-isystem', jdk_include, '-isystem', jdk_include / 'linux'],
  dependencies: agent_common_dep,
)

jvm_agent_exports = meson.current_source_dir() / 'agent/exports.map'
jvm_agent_linking = {
  'link_whole': jvm_agent,
  'dependencies': agent_common_dep,
  'link_depends': jvm_agent_exports,
  'link_args': ['-Wl,-z,nodelete', '-Wl,--version-script=' + jvm_agent_exports],
}
