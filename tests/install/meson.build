test('install', find_program('run'), suite: 'install', timeout: 1800, is_parallel: false)
test('reconfigure', find_program('reconfigure'), suite: 'install', timeout: 300)
