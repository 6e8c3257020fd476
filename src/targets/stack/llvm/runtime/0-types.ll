; The run-time support of a compiled program. Functions marked #0 are inlined unless it is large.

; A message, or the name of an instruction.
%text = type [64 x i8]
; A big number: the next in the list of all, its size in bytes, its number of limbs, whether it is
; negative, and the collector's mark. The limbs follow.
%big = type { %big*, i64, i64, i1, i1 }
; Room for a small number in that form.
%view = type { %big, i64 }
; The near cells, the stack, the call stack, and how many items each stack may hold.
%areas = type { i64*, i64*, i64*, i64 }
