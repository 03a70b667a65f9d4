foreach name : ['files', 'workloads']
  test('workloads/' + name, python, args: files('test_@0@.py'.format(name)), kwargs: tap)
endforeach
test('workloads/real_data', python, args: files('test_real_data.py'), suite: 'release', kwargs: tap)

if lua.found()
  test('workloads/scenarios', python, args: files('test_scenarios.py'), kwargs: tap)
  program = executable('test_scenario_writer', 'test_scenario_writer.c', dependencies: [test_support, lab_dep])
  test('workloads/scenario_writer', program, kwargs: tap)
endif
