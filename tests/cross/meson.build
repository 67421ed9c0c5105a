# A native build only compiles it, which is enough for the linters.
cross_runner = static_library(
  'cross-runner',
  'runner.c',
  include_directories: [root_include, public_include],
  build_by_default: false,
)
if meson.is_cross_build()
  criterion_dep = declare_dependency(
    link_with: cross_runner,
    include_directories: '.',
    compile_args: ['-Wno-unused', '-Wno-missing-field-initializers'],
  )
endif
