program = executable('test_options', 'test_options.c', dependencies: [test_support, agent_common_dep])
test('adapters/common/options', program, kwargs: tap)
program = executable('test_recycler', 'test_recycler.c', dependencies: [test_support, agent_common_dep])
test('adapters/common/recycler', program, kwargs: tap)
