; Big numbers, as a sign and a row of 64-bit limbs with the least significant first.

define internal i64* @count_field(%big* %big) alwaysinline {
  %field = getelementptr %big, %big* %big, i64 0, i32 2
  ret i64* %field
}

define internal i64 @limb_count(%big* %big) alwaysinline {
  %field = call i64* @count_field(%big* %big)
  %count = load i64, i64* %field
  ret i64 %count
}

define internal i1* @sign_field(%big* %big) alwaysinline {
  %field = getelementptr %big, %big* %big, i64 0, i32 3
  ret i1* %field
}

define internal i1 @is_negative(%big* %big) alwaysinline {
  %field = call i1* @sign_field(%big* %big)
  %sign = load i1, i1* %field
  ret i1 %sign
}

define internal i64* @limb_place(%big* %big, i64 %index) alwaysinline {
  %end = getelementptr %big, %big* %big, i64 1
  %limbs = bitcast %big* %end to i64*
  %place = getelementptr i64, i64* %limbs, i64 %index
  ret i64* %place
}

; It is 0 beyond the last.
define internal i128 @limb(%big* %big, i64 %index) alwaysinline {
  %count = call i64 @limb_count(%big* %big)
  %exists = icmp ult i64 %index, %count
  br i1 %exists, label %read, label %beyond
read:
  %place = call i64* @limb_place(%big* %big, i64 %index)
  %limb = load i64, i64* %place
  %wide = zext i64 %limb to i128
  ret i128 %wide
beyond:
  ret i128 0
}

; Keeps the low 64 bits.
define internal void @set_limb(%big* %big, i64 %index, i128 %wide) alwaysinline {
  %place = call i64* @limb_place(%big* %big, i64 %index)
  %limb = trunc i128 %wide to i64
  store i64 %limb, i64* %place
  ret void
}

define internal %big* @big_of(i64 %value) alwaysinline {
  %address = sub i64 %value, 1
  %big = inttoptr i64 %address to %big*
  ret %big* %big
}

define internal %big* @view_of(i64 %value, %view* %view) {
  %is_big = call i1 @is_big(i64 %value)
  br i1 %is_big, label %big, label %small
big:
  %own = call %big* @big_of(i64 %value)
  ret %big* %own
small:
  %made = getelementptr %view, %view* %view, i64 0, i32 0
  %number = ashr i64 %value, 1
  %is_negative = icmp slt i64 %number, 0
  %negated = sub i64 0, %number
  %magnitude = select i1 %is_negative, i64 %negated, i64 %number
  %limb = call i64* @limb_place(%big* %made, i64 0)
  store i64 %magnitude, i64* %limb
  %count = call i64* @count_field(%big* %made)
  store i64 1, i64* %count
  %sign = call i1* @sign_field(%big* %made)
  store i1 %is_negative, i1* %sign
  ret %big* %made
}

; Drops leading zeros, but keeps one limb.
define internal i64 @trim(%big* %big) {
entry:
  %field = call i64* @count_field(%big* %big)
  %full = load i64, i64* %field
  br label %look
look:
  %count = phi i64 [ %full, %entry ], [ %last, %look ]
  %last = sub i64 %count, 1
  %limb = call i128 @limb(%big* %big, i64 %last)
  %is_zero = icmp eq i128 %limb, 0
  %has_more = icmp ne i64 %last, 0
  %is_spare = and i1 %is_zero, %has_more
  br i1 %is_spare, label %look, label %done
done:
  store i64 %count, i64* %field
  ret i64 %count
}

; The value of a magnitude that has been computed.
define internal i64 @finish(%big* %big, i1 %is_negative) {
  %count = call i64 @trim(%big* %big)
  %sign = call i1* @sign_field(%big* %big)
  store i1 %is_negative, i1* %sign
  %magnitude = call i128 @limb(%big* %big, i64 0)
  %negated = sub i128 0, %magnitude
  %number = select i1 %is_negative, i128 %negated, i128 %magnitude
  %narrow = trunc i128 %number to i63
  %widened = sext i63 %narrow to i128
  %fits = icmp eq i128 %widened, %number
  %is_short = icmp eq i64 %count, 1
  %is_small = and i1 %fits, %is_short
  %word = trunc i128 %number to i64
  %small = shl i64 %word, 1
  %address = ptrtoint %big* %big to i64
  %tagged = add i64 %address, 1
  %value = select i1 %is_small, i64 %small, i64 %tagged
  ret i64 %value
}

; Adds `from * factor + carry` to the limbs of %to from %offset on, or subtracts it. It goes one
; limb past the last of %from, and returns whether even that one carried or borrowed.
define internal i1 @add_row(%big* %to, i64 %offset, %big* %from, i64 %factor, i64 %first_carry,
                            i1 %subtracts) alwaysinline {
entry:
  %count = call i64 @limb_count(%big* %from)
  %wide_factor = zext i64 %factor to i128
  br label %each
each:
  %index = phi i64 [ 0, %entry ], [ %next, %each ]
  %carry = phi i64 [ %first_carry, %entry ], [ %next_carry, %each ]
  %limb = call i128 @limb(%big* %from, i64 %index)
  %product = mul i128 %limb, %wide_factor
  %wide_carry = zext i64 %carry to i128
  %term = add i128 %product, %wide_carry
  %at = add i64 %offset, %index
  %place = call i64* @limb_place(%big* %to, i64 %at)
  %old = load i64, i64* %place
  ; Subtracting is adding to the complement.
  %flip = sext i1 %subtracts to i64
  %flipped = xor i64 %old, %flip
  %wide_old = zext i64 %flipped to i128
  %sum = add i128 %term, %wide_old
  %low = trunc i128 %sum to i64
  %new = xor i64 %low, %flip
  store i64 %new, i64* %place
  %high = lshr i128 %sum, 64
  %next_carry = trunc i128 %high to i64
  %next = add i64 %index, 1
  %has_more = icmp ult i64 %index, %count
  br i1 %has_more, label %each, label %done
done:
  %carried = icmp ne i64 %next_carry, 0
  ret i1 %carried
}

; A new magnitude with %count limbs, which must be more than %from has.
define internal %big* @scaled(%big* %from, i64 %factor, i64 %count) {
  %to = call %big* @new_big(i64 %count)
  %carried = call i1 @add_row(%big* %to, i64 0, %big* %from, i64 %factor, i64 0, i1 false)
  ret %big* %to
}

; %to may be %from, and has at least as many limbs. Returns the remainder.
define internal i64 @divide_by_limb(%big* %to, %big* %from, i64 %divisor) {
entry:
  %count = call i64 @limb_count(%big* %from)
  %wide_divisor = zext i64 %divisor to i128
  br label %each
each:
  %left = phi i64 [ %count, %entry ], [ %index, %each ]
  %carried = phi i128 [ 0, %entry ], [ %rest, %each ]
  %index = sub i64 %left, 1
  %limb = call i128 @limb(%big* %from, i64 %index)
  %high = shl i128 %carried, 64
  %dividend = or i128 %high, %limb
  %quotient = udiv i128 %dividend, %wide_divisor
  call void @set_limb(%big* %to, i64 %index, i128 %quotient)
  %taken = mul i128 %quotient, %wide_divisor
  %rest = sub i128 %dividend, %taken
  %has_more = icmp ne i64 %index, 0
  br i1 %has_more, label %each, label %done
done:
  %remainder = trunc i128 %rest to i64
  ret i64 %remainder
}

; -1, 0 or 1.
define internal i64 @compare_magnitudes(%big* %a, %big* %b) {
entry:
  %a_count = call i64 @limb_count(%big* %a)
  %b_count = call i64 @limb_count(%big* %b)
  %by_length = call i64 @order_of_words(i64 %a_count, i64 %b_count)
  %is_as_long = icmp eq i64 %by_length, 0
  br i1 %is_as_long, label %each, label %done
each:
  %left = phi i64 [ %a_count, %entry ], [ %index, %each ]
  %index = sub i64 %left, 1
  %a_limb = call i128 @limb(%big* %a, i64 %index)
  %b_limb = call i128 @limb(%big* %b, i64 %index)
  %is_less = icmp ult i128 %a_limb, %b_limb
  %is_equal = icmp eq i128 %a_limb, %b_limb
  %unless_less = select i1 %is_equal, i64 0, i64 1
  %by_limb = select i1 %is_less, i64 -1, i64 %unless_less
  %has_more = icmp ne i64 %index, 0
  %goes_on = and i1 %is_equal, %has_more
  br i1 %goes_on, label %each, label %done
done:
  %order = phi i64 [ %by_length, %entry ], [ %by_limb, %each ]
  ret i64 %order
}
