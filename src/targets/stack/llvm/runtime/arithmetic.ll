; Arithmetic on values. A value is twice a number that fits 63 bits, or else the address of a %big
; plus 1. %site is the source instruction to blame: see @fail.

declare { i64, i1 } @llvm.sadd.with.overflow.i64(i64, i64)
declare { i64, i1 } @llvm.ssub.with.overflow.i64(i64, i64)
declare { i64, i1 } @llvm.smul.with.overflow.i64(i64, i64)

define internal i1 @is_big(i64 %value) alwaysinline {
  %tag = trunc i64 %value to i1
  ret i1 %tag
}

define internal i1 @is_either_big(i64 %a, i64 %b) alwaysinline {
  %both = or i64 %a, %b
  %tag = call i1 @is_big(i64 %both)
  ret i1 %tag
}

define internal i1 @needs_bigs({ i64, i1 } %attempt, i64 %a, i64 %b) alwaysinline {
  %overflows = extractvalue { i64, i1 } %attempt, 1
  %is_big = call i1 @is_either_big(i64 %a, i64 %b)
  %either = or i1 %overflows, %is_big
  ret i1 %either
}

define internal i64 @add(i64 %a, i64 %b, i64 %site) #0 {
  %attempt = call { i64, i1 } @llvm.sadd.with.overflow.i64(i64 %a, i64 %b)
  %is_slow = call i1 @needs_bigs({ i64, i1 } %attempt, i64 %a, i64 %b)
  br i1 %is_slow, label %slow, label %quick
quick:
  %word = extractvalue { i64, i1 } %attempt, 0
  ret i64 %word
slow:
  %sum = call i64 @big_sum(i64 %a, i64 %b, i1 false, i64 %site)
  ret i64 %sum
}

define internal i64 @sub(i64 %a, i64 %b, i64 %site) #0 {
  %attempt = call { i64, i1 } @llvm.ssub.with.overflow.i64(i64 %a, i64 %b)
  %is_slow = call i1 @needs_bigs({ i64, i1 } %attempt, i64 %a, i64 %b)
  br i1 %is_slow, label %slow, label %quick
quick:
  %word = extractvalue { i64, i1 } %attempt, 0
  ret i64 %word
slow:
  %difference = call i64 @big_sum(i64 %a, i64 %b, i1 true, i64 %site)
  ret i64 %difference
}

define internal i64 @mul(i64 %a, i64 %b, i64 %site) #0 {
  %number = ashr i64 %a, 1
  %attempt = call { i64, i1 } @llvm.smul.with.overflow.i64(i64 %number, i64 %b)
  %is_slow = call i1 @needs_bigs({ i64, i1 } %attempt, i64 %a, i64 %b)
  br i1 %is_slow, label %slow, label %quick
quick:
  %word = extractvalue { i64, i1 } %attempt, 0
  ret i64 %word
slow:
  %product = call i64 @big_product(i64 %a, i64 %b, i64 %site)
  ret i64 %product
}

define internal { i64, i64 } @pair(i64 %first, i64 %second) alwaysinline {
  %half = insertvalue { i64, i64 } undef, i64 %first, 0
  %whole = insertvalue { i64, i64 } %half, i64 %second, 1
  ret { i64, i64 } %whole
}

; The quotient and the remainder. Of the divisors 0 and -1, one fails and the other may overflow.
define internal { i64, i64 } @divide(i64 %a, i64 %b, i64 %site) #0 {
  %is_big = call i1 @is_either_big(i64 %a, i64 %b)
  %shifted = add i64 %b, 2
  %is_awkward = icmp ule i64 %shifted, 2
  %is_slow = or i1 %is_big, %is_awkward
  br i1 %is_slow, label %slow, label %quick
quick:
  %quotient = sdiv i64 %a, %b
  %remainder = srem i64 %a, %b
  %signs = xor i64 %remainder, %b
  %signs_differ = icmp slt i64 %signs, 0
  %is_inexact = icmp ne i64 %remainder, 0
  %was_rounded_up = and i1 %signs_differ, %is_inexact
  %floors = load i1, i1* @floors
  %must_lower = and i1 %was_rounded_up, %floors
  %lowering = sext i1 %must_lower to i64
  %lowered = add i64 %quotient, %lowering
  %tagged = shl i64 %lowered, 1
  %returned = and i64 %b, %lowering
  %rest = add i64 %remainder, %returned
  %words = call { i64, i64 } @pair(i64 %tagged, i64 %rest)
  ret { i64, i64 } %words
slow:
  %bigs = call { i64, i64 } @big_divide(i64 %a, i64 %b, i64 %site)
  ret { i64, i64 } %bigs
}

define internal i64 @order_of_words(i64 %a, i64 %b) alwaysinline {
  %is_less = icmp slt i64 %a, %b
  %differs = icmp ne i64 %a, %b
  %distance = zext i1 %differs to i64
  %order = select i1 %is_less, i64 -1, i64 %distance
  ret i64 %order
}

; -1, 0 or 1.
define internal i64 @compare(i64 %a, i64 %b) #0 {
  %is_slow = call i1 @is_either_big(i64 %a, i64 %b)
  br i1 %is_slow, label %slow, label %quick
quick:
  %of_words = call i64 @order_of_words(i64 %a, i64 %b)
  ret i64 %of_words
slow:
  %of_bigs = call i64 @big_compare(i64 %a, i64 %b)
  ret i64 %of_bigs
}
