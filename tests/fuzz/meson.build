# Without the option they are only compiled, which is enough for the linters.
foreach name, target : {
  'files': {'source': 'files.c'},
  'tools': {'source': ['tools.c', 'flags.c']},
  'cpu': {'source': ['cpu.c', '../cpu/wild.c']},
  'rsp': {'source': 'rsp.c'},
  'rom': {'source': 'rom.c'},
  'rdp': {'source': 'lists.c', 'c_args': ['-DFUZZ_DISPLAY_LISTS=0']},
  'dlist': {'source': 'lists.c', 'c_args': ['-DFUZZ_DISPLAY_LISTS=1']},
}
  build_target(
    'fuzz-' + name,
    target['source'],
    'fuzz.c',
    target_type: get_option('fuzz') ? 'executable' : 'static_library',
    c_args: target.get('c_args', []) + [
      '-DFUZZ_BUILD_ROOT="@0@"'.format(meson.project_build_root()),
      '-DFUZZ_SANITIZED=@0@'.format(get_option('fuzz').to_int()),
    ],
    link_args: '-fsanitize=fuzzer',
    include_directories: root_include,
    dependencies: cli_dep,
    build_by_default: false,
  )
endforeach
