10 PRINT 1>=0+"A"<" X"
20 PRINT 1>=0+"A"<"X"
