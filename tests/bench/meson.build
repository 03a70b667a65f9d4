test('bench', python, args: files('test_bench.py'), suite: 'release', kwargs: tap)
test('bench/tables', python, args: files('test_tables.py'), suite: 'release', kwargs: tap)
