executable(
  'digests',
  'digests.c',
  '../../lab/run/digest.c',
  built_in_workloads,
  dependencies: [toy_dep, dependency('libxxhash')],
)
if have_program and not meson.is_cross_build()
  test('machines', python, args: files('test_machines.py'), suite: 'long', kwargs: tap + {'timeout': 3600})
endif
