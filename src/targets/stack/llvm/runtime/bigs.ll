; The slow paths of arithmetic, by the methods taught in school.

declare i64 @llvm.ctlz.i64(i64, i1)

define internal i64 @big_compare(i64 %a_value, i64 %b_value) noinline {
  %a_view = alloca %view
  %b_view = alloca %view
  %a = call %big* @view_of(i64 %a_value, %view* %a_view)
  %b = call %big* @view_of(i64 %b_value, %view* %b_view)
  %a_sign = call i1 @is_negative(%big* %a)
  %b_sign = call i1 @is_negative(%big* %b)
  %by_magnitude = call i64 @compare_magnitudes(%big* %a, %big* %b)
  %signs_differ = xor i1 %a_sign, %b_sign
  %unless_negative = select i1 %signs_differ, i64 1, i64 %by_magnitude
  %reversed = sub i64 0, %unless_negative
  %order = select i1 %a_sign, i64 %reversed, i64 %unless_negative
  ret i64 %order
}

define internal i64 @big_sum(i64 %a_value, i64 %b_value, i1 %subtracts, i64 %site) noinline {
entry:
  store i64 %site, i64* @site
  %a_view = alloca %view
  %b_view = alloca %view
  %a = call %big* @view_of(i64 %a_value, %view* %a_view)
  %b = call %big* @view_of(i64 %b_value, %view* %b_view)
  %a_sign = call i1 @is_negative(%big* %a)
  %b_own_sign = call i1 @is_negative(%big* %b)
  %b_sign = xor i1 %b_own_sign, %subtracts
  %signs_differ = xor i1 %a_sign, %b_sign
  %order = call i64 @compare_magnitudes(%big* %a, %big* %b)
  %is_b_larger = icmp slt i64 %order, 0
  %larger = select i1 %is_b_larger, %big* %b, %big* %a
  %smaller = select i1 %is_b_larger, %big* %a, %big* %b
  %sign = select i1 %is_b_larger, i1 %b_sign, i1 %a_sign
  %last = call i64 @limb_count(%big* %larger)
  %count = add i64 %last, 1
  %result = call %big* @new_big(i64 %count)
  br label %each
each:
  %index = phi i64 [ 0, %entry ], [ %next, %each ]
  %carry = phi i128 [ 0, %entry ], [ %next_carry, %each ]
  %first = call i128 @limb(%big* %larger, i64 %index)
  %second = call i128 @limb(%big* %smaller, i64 %index)
  %negated = sub i128 0, %second
  %term = select i1 %signs_differ, i128 %negated, i128 %second
  %partial = add i128 %first, %term
  %sum = add i128 %partial, %carry
  call void @set_limb(%big* %result, i64 %index, i128 %sum)
  %next_carry = ashr i128 %sum, 64
  %next = add i64 %index, 1
  %has_more = icmp ult i64 %next, %count
  br i1 %has_more, label %each, label %done
done:
  %value = call i64 @finish(%big* %result, i1 %sign)
  ret i64 %value
}

define internal i64 @big_product(i64 %a_value, i64 %b_value, i64 %site) noinline {
entry:
  store i64 %site, i64* @site
  %a_view = alloca %view
  %b_view = alloca %view
  %a = call %big* @view_of(i64 %a_value, %view* %a_view)
  %b = call %big* @view_of(i64 %b_value, %view* %b_view)
  %a_count = call i64 @limb_count(%big* %a)
  %b_count = call i64 @limb_count(%big* %b)
  %is_b_longer = icmp ult i64 %a_count, %b_count
  %longer = select i1 %is_b_longer, %big* %b, %big* %a
  %shorter = select i1 %is_b_longer, %big* %a, %big* %b
  %rows = call i64 @limb_count(%big* %shorter)
  %count = add i64 %a_count, %b_count
  %result = call %big* @new_big(i64 %count)
  br label %each
each:
  %row = phi i64 [ 0, %entry ], [ %next, %each ]
  %place = call i64* @limb_place(%big* %shorter, i64 %row)
  %factor = load i64, i64* %place
  %carried = call i1 @add_row(%big* %result, i64 %row, %big* %longer, i64 %factor, i64 0, i1 false)
  %next = add i64 %row, 1
  %has_more = icmp ult i64 %next, %rows
  br i1 %has_more, label %each, label %done
done:
  %a_sign = call i1 @is_negative(%big* %a)
  %b_sign = call i1 @is_negative(%big* %b)
  %sign = xor i1 %a_sign, %b_sign
  %value = call i64 @finish(%big* %result, i1 %sign)
  ret i64 %value
}

; Takes the largest multiple of %divisor out of the limbs of %rest from %offset on, and returns that
; multiple. As the divisor's top bit is set, a guess from the top limbs is at most 2 too large.
define internal i128 @divide_once(%big* %rest, i64 %offset, %big* %divisor) {
entry:
  %count = call i64 @limb_count(%big* %divisor)
  %last = sub i64 %count, 1
  %top = call i128 @limb(%big* %divisor, i64 %last)
  %high_at = add i64 %offset, %count
  %low_at = add i64 %offset, %last
  %high = call i128 @limb(%big* %rest, i64 %high_at)
  %low = call i128 @limb(%big* %rest, i64 %low_at)
  %shifted = shl i128 %high, 64
  %both = or i128 %shifted, %low
  %estimate = udiv i128 %both, %top
  %narrow = trunc i128 %estimate to i64
  %fits = icmp ult i128 %high, %top
  %guess = select i1 %fits, i64 %narrow, i64 -1
  %borrowed = call i1 @add_row(%big* %rest, i64 %offset, %big* %divisor, i64 %guess, i64 0, i1 true)
  br i1 %borrowed, label %give_back, label %done
give_back:
  %too_large = phi i64 [ %guess, %entry ], [ %smaller, %give_back ]
  %smaller = sub i64 %too_large, 1
  %is_repaid = call i1 @add_row(%big* %rest, i64 %offset, %big* %divisor, i64 1, i64 0, i1 false)
  br i1 %is_repaid, label %done, label %give_back
done:
  %multiple = phi i64 [ %guess, %entry ], [ %smaller, %give_back ]
  %wide = zext i64 %multiple to i128
  ret i128 %wide
}

; Fills %quotient, which is as long as %a, and returns the remainder. %b is not longer than %a.
define internal %big* @divide_magnitudes(%big* %quotient, %big* %a, %big* %b) {
entry:
  %a_count = call i64 @limb_count(%big* %a)
  %b_count = call i64 @limb_count(%big* %b)
  %last = sub i64 %b_count, 1
  %top_place = call i64* @limb_place(%big* %b, i64 %last)
  %top = load i64, i64* %top_place
  %is_short = icmp eq i64 %last, 0
  br i1 %is_short, label %short, label %long
short:
  %word = call i64 @divide_by_limb(%big* %quotient, %big* %a, i64 %top)
  %remainder = call %big* @new_big(i64 1)
  %place = call i64* @limb_place(%big* %remainder, i64 0)
  store i64 %word, i64* %place
  ret %big* %remainder
long:
  %zeros = call i64 @llvm.ctlz.i64(i64 %top, i1 false)
  %scale = shl i64 1, %zeros
  %rest_count = add i64 %a_count, 1
  %rest = call %big* @scaled(%big* %a, i64 %scale, i64 %rest_count)
  %divisor_room = add i64 %b_count, 1
  %divisor = call %big* @scaled(%big* %b, i64 %scale, i64 %divisor_room)
  %divisor_count = call i64 @trim(%big* %divisor)
  %digits = sub i64 %a_count, %last
  br label %each
each:
  %left = phi i64 [ %digits, %long ], [ %index, %each ]
  %index = sub i64 %left, 1
  %digit = call i128 @divide_once(%big* %rest, i64 %index, %big* %divisor)
  call void @set_limb(%big* %quotient, i64 %index, i128 %digit)
  %has_more = icmp ne i64 %index, 0
  br i1 %has_more, label %each, label %done
done:
  %trimmed = call i64 @trim(%big* %rest)
  %nothing = call i64 @divide_by_limb(%big* %rest, %big* %rest, i64 %scale)
  ret %big* %rest
}

define internal { i64, i64 } @big_divide(i64 %a_value, i64 %b_value, i64 %site) noinline {
entry:
  store i64 %site, i64* @site
  %is_zero = icmp eq i64 %b_value, 0
  call void @fail_if(i1 %is_zero, %text* @zero_divisor, i64 %site)
  %a_view = alloca %view
  %b_view = alloca %view
  %a = call %big* @view_of(i64 %a_value, %view* %a_view)
  %b = call %big* @view_of(i64 %b_value, %view* %b_view)
  %a_sign = call i1 @is_negative(%big* %a)
  %b_sign = call i1 @is_negative(%big* %b)
  %signs_differ = xor i1 %a_sign, %b_sign
  %order = call i64 @compare_magnitudes(%big* %a, %big* %b)
  %is_smaller = icmp slt i64 %order, 0
  br i1 %is_smaller, label %round, label %divide
divide:
  %count = call i64 @limb_count(%big* %a)
  %whole = call %big* @new_big(i64 %count)
  %rest = call %big* @divide_magnitudes(%big* %whole, %big* %a, %big* %b)
  %whole_value = call i64 @finish(%big* %whole, i1 %signs_differ)
  %rest_value = call i64 @finish(%big* %rest, i1 %a_sign)
  br label %round
round:
  %quotient = phi i64 [ 0, %entry ], [ %whole_value, %divide ]
  %remainder = phi i64 [ %a_value, %entry ], [ %rest_value, %divide ]
  %is_inexact = icmp ne i64 %remainder, 0
  %was_rounded_up = and i1 %signs_differ, %is_inexact
  %floors = load i1, i1* @floors
  %must_lower = and i1 %was_rounded_up, %floors
  br i1 %must_lower, label %lower, label %keep
lower:
  %lowered = call i64 @add(i64 %quotient, i64 -2, i64 %site)
  %raised = call i64 @add(i64 %remainder, i64 %b_value, i64 %site)
  %floored = call { i64, i64 } @pair(i64 %lowered, i64 %raised)
  ret { i64, i64 } %floored
keep:
  %truncated = call { i64, i64 } @pair(i64 %quotient, i64 %remainder)
  ret { i64, i64 } %truncated
}
