if not meson.is_cross_build()
  criterion_dep = dependency('criterion', required: get_option('tests'))
endif
subdir('cross')

# Name to {'sources': [...]}, and if needed 'dependencies', 'c_args' and 'depends' (built files
# that the tests open). Each becomes the Criterion program tests/test-NAME.
suites = {}

if criterion_dep.found()
  foreach folder : [
    'support',
    'rsp',
    'render',
    'rdp',
    'machine',
    'cpu',
    'ucode',
    'formats',
    'gbi',
    'samples',
    'dlist',
    'frames',
    'profile',
    'fifo',
    'advise',
    'calibrate',
    'optimize',
    'check',
    'check-rdp',
    'cli',
    'gdb',
    'view',
    'runtime',
    'rom',
    'shooter',
    'plugin',
    'golden',
    'install',
  ]
    subdir(folder)
  endforeach
endif
subdir('fuzz')

foreach name, suite : suites
  program = executable(
    'test-' + name,
    suite['sources'],
    c_args: suite.get('c_args', []) + ['-O1'],
    include_directories: root_include,
    dependencies: [criterion_dep, cli_dep, support_dep] + suite.get('dependencies', []),
    build_by_default: false,
  )
  test(name, program, suite: name, depends: [rcpsim_exe] + suite.get('depends', []), timeout: 900)
endforeach
