; Output, through the C library's buffer.

declare i32 @putchar(i32)
declare i32 @printf(i8*, ...)

@digits_format = private constant [7 x i8] c"%0*lld\00"

define internal void @check_output(i32 %status) alwaysinline {
  %has_failed = icmp slt i32 %status, 0
  br i1 %has_failed, label %fail, label %go_on
fail:
  call void @fail_in_stream(%text* @cannot_write)
  unreachable
go_on:
  ret void
}

define internal void @flush() {
  %status = call i32 @fflush(i8* null)
  call void @check_output(i32 %status)
  ret void
}

define internal void @write_byte(i64 %byte) {
  %narrow = trunc i64 %byte to i32
  %status = call i32 @putchar(i32 %narrow)
  call void @check_output(i32 %status)
  ret void
}

define internal void @write_text(i64 %first, i64 %end) noinline {
entry:
  %text = load i8*, i8** @constant_output
  br label %each
each:
  %index = phi i64 [ %first, %entry ], [ %next, %each ]
  %place = getelementptr i8, i8* %text, i64 %index
  %byte = load i8, i8* %place
  %wide = zext i8 %byte to i64
  call void @write_byte(i64 %wide)
  %next = add i64 %index, 1
  %has_more = icmp ult i64 %next, %end
  br i1 %has_more, label %each, label %done
done:
  ret void
}

define internal i1 @is_code_point(i64 %code) {
  %is_in_range = icmp ult i64 %code, u0x110000
  %block = lshr i64 %code, 11
  %is_no_surrogate = icmp ne i64 %block, 27
  %is_valid = and i1 %is_in_range, %is_no_surrogate
  ret i1 %is_valid
}

; How many bytes follow the first in UTF-8, for a code point beyond ASCII.
define internal i64 @trailing_bytes(i64 %code) {
  %is_short = icmp ult i64 %code, u0x800
  %is_long = icmp uge i64 %code, u0x10000
  %unless_short = select i1 %is_long, i64 3, i64 2
  %count = select i1 %is_short, i64 1, i64 %unless_short
  ret i64 %count
}

define internal void @write_char(i64 %value, i64 %site) noinline {
entry:
  %view = alloca %view
  %big = call %big* @view_of(i64 %value, %view* %view)
  %place = call i64* @limb_place(%big* %big, i64 0)
  %magnitude = load i64, i64* %place
  %negated = sub i64 0, %magnitude
  %is_negative = call i1 @is_negative(%big* %big)
  %code = select i1 %is_negative, i64 %negated, i64 %magnitude
  %uses_utf8 = load i1, i1* @uses_utf8
  %single_bytes = select i1 %uses_utf8, i64 128, i64 256
  %is_single = icmp ult i64 %code, %single_bytes
  br i1 %is_single, label %single, label %several
single:
  call void @write_byte(i64 %code)
  ret void
several:
  %is_code_point = call i1 @is_code_point(i64 %code)
  %is_valid = and i1 %is_code_point, %uses_utf8
  %is_invalid = xor i1 %is_valid, true
  call void @fail_if(i1 %is_invalid, %text* @bad_character, i64 %site)
  %trailing = call i64 @trailing_bytes(i64 %code)
  %trailing_bits = mul i64 %trailing, 6
  %prefix = lshr i64 u0xFF80, %trailing
  %high = lshr i64 %code, %trailing_bits
  %lead = or i64 %prefix, %high
  call void @write_byte(i64 %lead)
  br label %each
each:
  %bits_left = phi i64 [ %trailing_bits, %several ], [ %shift, %each ]
  %shift = sub i64 %bits_left, 6
  %shifted = lshr i64 %code, %shift
  %payload = and i64 %shifted, 63
  %byte = or i64 %payload, 128
  call void @write_byte(i64 %byte)
  %has_more = icmp ne i64 %shift, 0
  br i1 %has_more, label %each, label %done
done:
  ret void
}

define internal void @write_digits(i64 %number, i32 %width) {
  %format = bitcast [7 x i8]* @digits_format to i8*
  %status = call i32 (i8*, ...) @printf(i8* %format, i32 %width, i64 %number)
  call void @check_output(i32 %status)
  ret void
}

; Splits the number into groups of 18 digits, from the right.
define internal void @write_big(%big* %big, i64 %site) {
entry:
  store i64 %site, i64* @site
  %count = call i64 @limb_count(%big* %big)
  %room = mul i64 %count, 2
  %rest = call %big* @scaled(%big* %big, i64 1, i64 %room)
  %groups = call %big* @new_big(i64 %room)
  br label %split
split:
  %last = phi i64 [ 0, %entry ], [ %next, %split ]
  %group = call i64 @divide_by_limb(%big* %rest, %big* %rest, i64 1000000000000000000)
  %place = call i64* @limb_place(%big* %groups, i64 %last)
  store i64 %group, i64* %place
  %next = add i64 %last, 1
  %left = call i64 @finish(%big* %rest, i1 false)
  %has_more = icmp ne i64 %left, 0
  br i1 %has_more, label %split, label %first
first:
  %is_negative = call i1 @is_negative(%big* %big)
  %negated = sub i64 0, %group
  %signed = select i1 %is_negative, i64 %negated, i64 %group
  call void @write_digits(i64 %signed, i32 1)
  br label %each
each:
  %unwritten = phi i64 [ %last, %first ], [ %index, %each ]
  %index = sub i64 %unwritten, 1
  %from = call i64* @limb_place(%big* %groups, i64 %index)
  %digits = load i64, i64* %from
  call void @write_digits(i64 %digits, i32 18)
  %is_done = icmp eq i64 %index, 0
  br i1 %is_done, label %done, label %each
done:
  ret void
}

define internal void @write_number(i64 %value, i64 %site) noinline {
  %is_big = call i1 @is_big(i64 %value)
  br i1 %is_big, label %long, label %short
short:
  %number = ashr i64 %value, 1
  call void @write_digits(i64 %number, i32 1)
  ret void
long:
  %big = call %big* @big_of(i64 %value)
  call void @write_big(%big* %big, i64 %site)
  ret void
}
