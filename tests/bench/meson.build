test('bench', python, args: files('test_bench.py'), suite: 'release', kwargs: tap)
