program = executable(
  'test_signature',
  'test_signature.c',
  java_signature_source,
  dependencies: test_support,
)
test('adapters/jvm/signature', program, kwargs: tap)
program = executable(
  'test_gc_log_line',
  'test_gc_log_line.c',
  gc_log_line_source,
  dependencies: test_support,
)
test('adapters/jvm/gc_log_line', program, kwargs: tap)

if have_jdk
  wraps = ['-Wl,--wrap=strategy_lookup', '-Wl,--wrap=realloc']
  shared_library(
    'heaplab-jvm',
    'planted.c',
    'probe.c',
    kwargs: jvm_agent_linking + {'link_args': jvm_agent_linking['link_args'] + wraps},
  )
endif

test('adapters/jvm/record', python, args: files('test_record.py'), suite: 'release', kwargs: tap)

# Each script has a copy of its tests for each JDK, or for each JDK and collector; see java.py.
foreach name, words : {
  'agent': {'quick': ['Quick'], 'long': ['Rest']},
  'attach': {
    'quick': ['QuickG1', 'QuickShenandoah', 'QuickZ', 'QuickSessions'],
    'long': ['Rest', 'QuickSoak'],
  },
  'collectors': {'quick': ['Quick'], 'long': ['Rest']},
  'jvm_options': {'quick': ['QuickOptions'], 'long': ['Rest', 'QuickLarge']},
  'pauses': {'quick': ['Quick'], 'long': ['Rest']},
  'strategies': {'quick': ['Quick'], 'long': ['Rest']},
}
  script = files('test_@0@.py'.format(name))
  test('adapters/jvm/' + name, python, args: [script, words['quick']], suite: 'release', kwargs: tap)
  test(
    'adapters/jvm/@0@/rest'.format(name),
    python,
    args: [script, words['long']],
    suite: ['release', 'long'],
    kwargs: tap + {'timeout': 3600},
  )
endforeach
test(
  'adapters/jvm/h2',
  python,
  args: files('test_h2.py'),
  suite: ['release', 'long'],
  kwargs: tap + {'timeout': 3600},
)
