java_signature_source = files('java_signature.c')

jdk = run_command('find-jdk.sh', check: false)
java = get_option('java').require(jdk.returncode() == 0, error_message: 'no JDK 11 or later was found')
have_jdk = java.allowed()
if have_jdk
  jdk_include = jdk.stdout().strip()
  jdk_args = ['-isystem', jdk_include, '-isystem', jdk_include / 'linux']
else
  message('The Java agent and host are left out; they need -Djava and a JDK 11 or later')
endif
