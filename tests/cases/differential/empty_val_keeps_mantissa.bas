10 A = VAL(LEFT$("",3)): B = VAL(W$(6)): N% = 300: C = VAL(U$)
20 V = PEEK(105) + 256 * PEEK(106): FOR I = 0 TO 27: PRINT PEEK(V + I)" ";: NEXT
