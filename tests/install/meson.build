test('install', python, args: files('test_install.py'), suite: 'release', kwargs: tap)
test('install/from_source', python, args: files('test_from_source.py'), suite: 'long', kwargs: tap + {'timeout': 1800})
