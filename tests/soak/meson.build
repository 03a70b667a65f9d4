soak = tap + {'suite': 'long', 'timeout': 7200, 'priority': 1}
test('soak/toy', python, args: files('test_toy.py'), kwargs: soak)
test('soak/collectors', python, args: files('test_collectors.py'), kwargs: soak)
test('soak/runtimes', python, args: files('test_runtimes.py'), kwargs: soak)
