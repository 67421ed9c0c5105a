subdir('dlist')
subdir('profile')
subdir('fifo')
subdir('check')
