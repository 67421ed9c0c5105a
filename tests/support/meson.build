support_args = [
  '-DTEST_BUILD_ROOT="@0@"'.format(meson.project_build_root()),
  '-DTEST_SOURCE_ROOT="@0@"'.format(meson.project_source_root()),
]
support_dep = declare_dependency(
  link_with: static_library(
    'support',
    'support.c',
    c_args: support_args,
    include_directories: root_include,
    dependencies: [criterion_dep, rcpsim_dep],
    build_by_default: false,
  ),
  compile_args: support_args,
)
