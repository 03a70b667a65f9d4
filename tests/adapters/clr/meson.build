program = executable(
  'test_event_pipe',
  'test_event_pipe.c',
  link_with: clr_agent,
  dependencies: [test_support, agent_common_dep],
)
test('adapters/clr/event_pipe', program, kwargs: tap)

shared_library(
  'heaplab-clr',
  'heap_dump.c',
  'planted.c',
  'probe.c',
  link_args: clr_agent_link_args + [
    '-Wl,--wrap=strategy_lookup,--wrap=event_pipe_raise,--wrap=verifier_birth',
  ],
  kwargs: clr_agent_linking,
)

test('adapters/clr/agent', python, args: files('test_agent.py'), suite: 'release', kwargs: tap)
test(
  'adapters/clr/compiler',
  python,
  args: files('test_compiler.py'),
  suite: ['release', 'long'],
  kwargs: tap + {'timeout': 3600},
)
test('adapters/clr/strategies', python, args: files('test_strategies.py'), suite: 'release', kwargs: tap)
test('adapters/clr/pauses', python, args: files('test_pauses.py'), suite: 'release', kwargs: tap)
services = files('test_services.py')
test('adapters/clr/services', python, args: [services, 'Quick'], suite: 'release', kwargs: tap)
test(
  'adapters/clr/services/rest',
  python,
  args: [services, 'Rest'],
  suite: ['release', 'long'],
  kwargs: tap + {'timeout': 3600},
)
census = files('test_census.py')
test('adapters/clr/census', python, args: [census, 'Quick'], suite: 'release', kwargs: tap)
test(
  'adapters/clr/census/rest',
  python,
  args: [census, 'Rest'],
  suite: ['release', 'long'],
  kwargs: tap + {'timeout': 3600},
)
attach = files('test_attach.py')
test('adapters/clr/attach', python, args: [attach, 'Quick'], suite: 'release', kwargs: tap)
test(
  'adapters/clr/attach/rest',
  python,
  args: [attach, 'Rest'],
  suite: ['release', 'long'],
  kwargs: tap + {'timeout': 3600},
)
