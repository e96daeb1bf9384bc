1 D$ = CHR$(4)
10 END
