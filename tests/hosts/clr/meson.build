foreach name : ['attacher', 'faulty', 'observer', 'overlapper', 'swapper', 'tracer', 'tracker']
  shared_library(name, name + '.c', 'stranger.c', include_directories: includes, dependencies: libc)
endforeach
shared_library('probe', 'probe.c', 'probe_calls.c', 'stranger.c', dependencies: libc)
shared_module('libprobe_plugin', 'probe_plugin.c', kwargs: plugin_linking)

foreach name : ['catalog', 'mirror']
  program = executable('test_' + name, 'test_@0@.c'.format(name), dependencies: [test_support, hosts_dep])
  test('hosts/clr/' + name, program, kwargs: tap)
endforeach

foreach name : ['host', 'fidelity', 'probe', 'endings']
  script = files('test_@0@.py'.format(name))
  test('hosts/clr/' + name, python, args: script, suite: 'release', kwargs: tap)
endforeach
test(
  'hosts/clr/own_agent',
  python,
  args: files('test_own_agent.py'),
  suite: ['release', 'long'],
  kwargs: tap + {'timeout': 3600},
)
