10 DIM A$(9):A$="ABC":A$(2)=A$:PRINT A$:PRINT A$(2,1);LEN(A$(1,0)):A$(6)="X"
