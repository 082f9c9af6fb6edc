psp: true
