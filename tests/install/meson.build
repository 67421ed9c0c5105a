test('install', find_program('run'), suite: 'install', timeout: 1800, is_parallel: false)
