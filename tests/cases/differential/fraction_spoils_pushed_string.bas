10 PRINT CHR$(65) = "A"; CHR$(65.3) = "A"; LEFT$("ABC",2.5) = "AB"; PEEK(82)
