10 N% = COS(0) - 18: X = COS(0) - 18: M% = X: PRINT N%,M%
