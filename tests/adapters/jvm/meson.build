program = executable(
  'test_signature',
  'test_signature.c',
  java_signature_source,
  dependencies: test_support,
)
test('adapters/jvm/signature', program, kwargs: tap)

if have_jdk
  wraps = ['-Wl,--wrap=strategy_lookup', '-Wl,--wrap=realloc']
  shared_library(
    'heaplab-jvm',
    'planted.c',
    'probe.c',
    kwargs: jvm_agent_linking + {'link_args': jvm_agent_linking['link_args'] + wraps},
  )
endif

foreach name : ['agent', 'pauses', 'record', 'strategies']
  script = files('test_@0@.py'.format(name))
  test('adapters/jvm/' + name, python, args: script, suite: 'release', kwargs: tap)
endforeach
test(
  'adapters/jvm/h2',
  python,
  args: files('test_h2.py'),
  suite: ['release', 'long'],
  kwargs: tap + {'timeout': 3600},
)
