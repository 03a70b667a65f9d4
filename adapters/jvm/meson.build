java_signature_source = files('signature.c')
gc_log_line_source = files('gc_log_line.c')
host_sources += files('host/settings.c')

jdk = run_command('find-jdk.sh', check: false)
java = get_option('java').require(jdk.returncode() == 0, error_message: 'no JDK 11 or later was found')
have_jdk = java.allowed()
if not have_jdk
  message('The Java agent and host are left out; they need -Djava and a JDK 11 or later')
  host_args += '-DHEAPLAB_NO_JDK'
  subdir_done()
endif

jdk_include = jdk.stdout().strip()
jdk_args = ['-isystem', jdk_include, '-isystem', jdk_include / 'linux']

host_args += jdk_args
host_sources += java_signature_source + files(
  'host/blocks.c',
  'host/calls.c',
  'host/classes.c',
  'host/environments.c',
  'host/general.c',
  'host/host.c',
  'host/jni.c',
  'host/methods.c',
  'host/monitors.c',
  'host/references.c',
  'host/sleeps.c',
  'host/stubs.c',
  'host/tags.c',
  'host/threads.c',
  'host/walks.c',
)

jvm_agent = static_library(
  'heaplab-jvm-agent',
  java_signature_source,
  gc_log_line_source,
  files(
    'agent/backend.c',
    'agent/census.c',
    'agent/class_fields.c',
    'agent/entry.c',
    'agent/events.c',
    'agent/gc_log.c',
    'agent/hooks.c',
    'agent/log_outputs.c',
    'agent/marker.c',
    'agent/marks.c',
    'agent/names.c',
    'agent/program.c',
    'agent/referents.c',
    'agent/tags.c',
    'agent/walks.c',
    'agent/witness.c',
  ),
  c_args: jdk_args,
  dependencies: agent_common_dep,
)

jvm_agent_exports = meson.current_source_dir() / 'agent/exports.map'
jvm_agent_linking = {
  'link_whole': jvm_agent,
  'dependencies': agent_common_dep,
  'link_depends': jvm_agent_exports,
  'link_args': ['-Wl,-z,nodelete', '-Wl,--version-script=' + jvm_agent_exports],
}
