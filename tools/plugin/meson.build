has_plugin = cc.has_header('mupen64plus/m64p_plugin.h', required: get_option('plugin'))

if has_plugin
  plugin_module = shared_module(
    'mupen64plus-rsp-rcpsim',
    'plugin.c',
    name_prefix: '',
    c_args: strict_args,
    link_args: '-Wl,--exclude-libs,ALL',
    dependencies: rcpsim_dep,
    gnu_symbol_visibility: 'hidden',
    install: true,
    install_dir: get_option('libdir') / 'mupen64plus',
  )
endif
