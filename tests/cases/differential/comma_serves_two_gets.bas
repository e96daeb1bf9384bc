10 GET A,B$: PRINT A;"["B$"]"
