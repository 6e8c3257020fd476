; Input. It has a buffer of its own, so that output is flushed only before a wait.

declare i64 @read(i32, i8*, i64)

@input = internal global [65536 x i8] zeroinitializer
@input_next = internal global i64 0
@input_end = internal global i64 0
@input_has_ended = internal global i1 false

; The next byte, or -1 at the end.
define internal i64 @peek() {
entry:
  %next = load i64, i64* @input_next
  %end = load i64, i64* @input_end
  %has_ended = load i1, i1* @input_has_ended
  br i1 %has_ended, label %ended, label %open
open:
  %is_empty = icmp eq i64 %next, %end
  br i1 %is_empty, label %refill, label %take
refill:
  call void @flush()
  %buffer = bitcast [65536 x i8]* @input to i8*
  %count = call i64 @read(i32 0, i8* %buffer, i64 65536)
  %has_failed = icmp slt i64 %count, 0
  br i1 %has_failed, label %fail, label %filled
fail:
  call void @fail_in_stream(%text* @cannot_read)
  unreachable
filled:
  store i64 0, i64* @input_next
  store i64 %count, i64* @input_end
  %is_over = icmp eq i64 %count, 0
  store i1 %is_over, i1* @input_has_ended
  br i1 %is_over, label %ended, label %take
take:
  %index = phi i64 [ %next, %open ], [ 0, %filled ]
  %place = getelementptr [65536 x i8], [65536 x i8]* @input, i64 0, i64 %index
  %byte = load i8, i8* %place
  %wide = zext i8 %byte to i64
  ret i64 %wide
ended:
  ret i64 -1
}

define internal i64 @read_byte() {
  %byte = call i64 @peek()
  %next = load i64, i64* @input_next
  %after = add i64 %next, 1
  store i64 %after, i64* @input_next
  ret i64 %byte
}

define internal i64 @value_at_end(i64 %site) {
  %fails = load i1, i1* @eof_fails
  call void @fail_if(i1 %fails, %text* @end_of_input, i64 %site)
  %value = load i64, i64* @eof_value
  ret i64 %value
}

define internal i64 @read_rest_of_utf8(i64 %lead, i64 %site) {
entry:
  %rank = sub i64 %lead, u0xC0
  %is_no_lead = icmp uge i64 %rank, u0x38
  call void @fail_if(i1 %is_no_lead, %text* @bad_utf8, i64 %site)
  %is_short = icmp ult i64 %lead, u0xE0
  %is_long = icmp uge i64 %lead, u0xF0
  %unless_short = select i1 %is_long, i64 3, i64 2
  %trailing = select i1 %is_short, i64 1, i64 %unless_short
  %mask = lshr i64 63, %trailing
  %high = and i64 %lead, %mask
  br label %each
each:
  %left = phi i64 [ %trailing, %entry ], [ %fewer, %each ]
  %so_far = phi i64 [ %high, %entry ], [ %code, %each ]
  %byte = call i64 @read_byte()
  %payload = sub i64 %byte, 128
  %is_stray = icmp uge i64 %payload, 64
  call void @fail_if(i1 %is_stray, %text* @bad_utf8, i64 %site)
  %shifted = shl i64 %so_far, 6
  %code = or i64 %shifted, %payload
  %fewer = sub i64 %left, 1
  %has_more = icmp ne i64 %fewer, 0
  br i1 %has_more, label %each, label %check
check:
  %needed = call i64 @trailing_bytes(i64 %code)
  %is_shortest = icmp eq i64 %needed, %trailing
  %is_beyond_ascii = icmp uge i64 %code, 128
  %is_code_point = call i1 @is_code_point(i64 %code)
  %is_well_formed = and i1 %is_shortest, %is_beyond_ascii
  %is_valid = and i1 %is_well_formed, %is_code_point
  %is_invalid = xor i1 %is_valid, true
  call void @fail_if(i1 %is_invalid, %text* @bad_utf8, i64 %site)
  ret i64 %code
}

define internal i64 @read_char(i64 %site) noinline {
entry:
  %byte = call i64 @read_byte()
  %has_ended = icmp slt i64 %byte, 0
  br i1 %has_ended, label %ended, label %first
first:
  %is_high = icmp uge i64 %byte, 128
  %uses_utf8 = load i1, i1* @uses_utf8
  %has_more = and i1 %is_high, %uses_utf8
  br i1 %has_more, label %rest, label %done
rest:
  %decoded = call i64 @read_rest_of_utf8(i64 %byte, i64 %site)
  br label %done
done:
  %code = phi i64 [ %byte, %first ], [ %decoded, %rest ]
  %value = shl i64 %code, 1
  ret i64 %value
ended:
  %at_end = call i64 @value_at_end(i64 %site)
  ret i64 %at_end
}

; Takes the next byte if it is %wanted once the bits of %ignored are set.
define internal i1 @accept(i64 %wanted, i64 %ignored) {
  %byte = call i64 @peek()
  %folded = or i64 %byte, %ignored
  %matches = icmp eq i64 %folded, %wanted
  br i1 %matches, label %take, label %done
take:
  %taken = call i64 @read_byte()
  br label %done
done:
  ret i1 %matches
}

; Skips white space within the line, and up to %most of %wanted among it. Returns how many of those.
define internal i64 @skip(i64 %wanted, i64 %most) {
entry:
  br label %each
each:
  %count = phi i64 [ 0, %entry ], [ %count, %space ], [ %more, %other ]
  %byte = call i64 @peek()
  switch i64 %byte, label %token [ i64 9, label %space  i64 11, label %space  i64 12, label %space
                                   i64 13, label %space  i64 32, label %space ]
space:
  %taken = call i64 @read_byte()
  br label %each
token:
  %has_room = icmp ult i64 %count, %most
  br i1 %has_room, label %other, label %done
other:
  %matches = call i1 @accept(i64 %wanted, i64 0)
  %more = add i64 %count, 1
  br i1 %matches, label %each, label %done
done:
  ret i64 %count
}

; At least 16 if the next byte is no digit.
define internal i64 @peek_digit() {
  %byte = call i64 @peek()
  %decimal = sub i64 %byte, 48
  %is_decimal = icmp ult i64 %decimal, 10
  %lower = or i64 %byte, 32
  %is_letter = icmp sge i64 %lower, 97
  %letter = sub i64 %lower, 87
  %unless_decimal = select i1 %is_letter, i64 %letter, i64 16
  %digit = select i1 %is_decimal, i64 %decimal, i64 %unless_decimal
  ret i64 %digit
}

; Each digit multiplies the number in place. It moves to a larger one when it fills its room.
define internal %big* @read_digits(i64 %base) {
entry:
  %first = call %big* @new_big(i64 2)
  %factor = sub i64 %base, 1
  br label %each
each:
  %number = phi %big* [ %first, %entry ], [ %number, %take ], [ %larger, %grow ]
  %room = phi i64 [ 2, %entry ], [ %room, %take ], [ %more_room, %grow ]
  %count = call i64 @trim(%big* %number)
  %digit = call i64 @peek_digit()
  %is_digit = icmp ult i64 %digit, %base
  br i1 %is_digit, label %check_room, label %done
check_room:
  %longer = add i64 %count, 1
  %is_full = icmp eq i64 %count, %room
  br i1 %is_full, label %grow, label %take
grow:
  %more_room = mul i64 %room, 2
  %larger = call %big* @scaled(%big* %number, i64 1, i64 %more_room)
  br label %each
take:
  %taken = call i64 @read_byte()
  %carried = call i1 @add_row(%big* %number, i64 0, %big* %number, i64 %factor, i64 %digit,
                              i1 false)
  %field = call i64* @count_field(%big* %number)
  store i64 %longer, i64* %field
  br label %each
done:
  ret %big* %number
}

; A line with decimal, 0x or 0o digits, perhaps after a minus sign, inside any parentheses.
define internal i64 @read_number(i64 %site) noinline {
entry:
  store i64 %site, i64* @site
  %start = call i64 @peek()
  %has_ended = icmp slt i64 %start, 0
  br i1 %has_ended, label %ended, label %sign
ended:
  %at_end = call i64 @value_at_end(i64 %site)
  ret i64 %at_end
sign:
  %opened = call i64 @skip(i64 40, i64 -1)
  %minus_signs = call i64 @skip(i64 45, i64 1)
  %has_zero = call i1 @accept(i64 48, i64 0)
  br i1 %has_zero, label %try_hexadecimal, label %need_digit
try_hexadecimal:
  %is_hexadecimal = call i1 @accept(i64 120, i64 32)
  br i1 %is_hexadecimal, label %need_digit, label %try_octal
try_octal:
  %is_octal = call i1 @accept(i64 111, i64 32)
  br i1 %is_octal, label %need_digit, label %digits
need_digit:
  %prefixed_base = phi i64 [ 10, %sign ], [ 16, %try_hexadecimal ], [ 8, %try_octal ]
  %digit = call i64 @peek_digit()
  %is_missing = icmp uge i64 %digit, %prefixed_base
  call void @fail_if(i1 %is_missing, %text* @bad_number, i64 %site)
  br label %digits
digits:
  %base = phi i64 [ 10, %try_octal ], [ %prefixed_base, %need_digit ]
  %magnitude = call %big* @read_digits(i64 %base)
  %closed = call i64 @skip(i64 41, i64 -1)
  %is_unbalanced = icmp ne i64 %opened, %closed
  %last = call i64 @read_byte()
  %is_no_line_feed = icmp ne i64 %last, 10
  %is_no_end = icmp sge i64 %last, 0
  %has_junk = and i1 %is_no_line_feed, %is_no_end
  %is_bad = or i1 %is_unbalanced, %has_junk
  call void @fail_if(i1 %is_bad, %text* @bad_number, i64 %site)
  %is_negative = trunc i64 %minus_signs to i1
  %value = call i64 @finish(%big* %magnitude, i1 %is_negative)
  ret i64 %value
}
