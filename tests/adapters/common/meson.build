program = executable('test_options', 'test_options.c', dependencies: [test_support, agent_common_dep])
test('adapters/common/options', program, kwargs: tap)
