10 A$ = STR$(B$ = C$) + "A": PRINT A$
20 A$ = "A" + STR$(B$ = C$): PRINT A$
