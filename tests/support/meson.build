support_dep = declare_dependency()
