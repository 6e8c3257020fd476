; Failures, limits, and the moves on the stack that are not done in registers.

declare i32 @fflush(i8*)
declare i32 @dprintf(i32, i8*, ...)
declare void @exit(i32) noreturn
declare i8* @signal(i32, i8*)
declare i8* @memmove(i8*, i8*, i64)

@message_format = private constant [23 x i8] c"%s:%u:%u: error: %s%s\0A\00"
@stream_format = private constant [15 x i8] c"%s: error: %s\0A\00"
; For failures that come from deep inside a slow path.
@site = internal global i64 0

; From the top, a site has 29 bits of line, 29 of column, and 6 that lead into @names.
define internal void @fail(%text* %fault, i64 %site) cold noinline noreturn {
  %flushed = call i32 @fflush(i8* null)
  %wide_line = lshr i64 %site, 35
  %line = trunc i64 %wide_line to i32
  %place = lshr i64 %site, 6
  %wide_column = and i64 %place, 536870911
  %column = trunc i64 %wide_column to i32
  %index = and i64 %site, 63
  %name = getelementptr [64 x %text], [64 x %text]* @names, i64 0, i64 %index
  %file = load i8*, i8** @file
  %format = bitcast [23 x i8]* @message_format to i8*
  %written = call i32 (i32, i8*, ...) @dprintf(i32 2, i8* %format, i8* %file, i32 %line,
                                               i32 %column, %text* %name, %text* %fault)
  call void @exit(i32 1)
  unreachable
}

; Input and output are buffered, so no one instruction is to blame.
define internal void @fail_in_stream(%text* %fault) cold noinline noreturn {
  %file = load i8*, i8** @file
  %format = bitcast [15 x i8]* @stream_format to i8*
  %written = call i32 (i32, i8*, ...) @dprintf(i32 2, i8* %format, i8* %file, %text* %fault)
  call void @exit(i32 1)
  unreachable
}

define internal void @fail_if(i1 %fails, %text* %fault, i64 %site) #0 {
  br i1 %fails, label %fail, label %go_on
fail:
  call void @fail(%text* %fault, i64 %site)
  unreachable
go_on:
  ret void
}

; A closed pipe is then a failure with a message.
define internal void @ignore_sigpipe() {
  %ignore = inttoptr i64 1 to i8*
  %before = call i8* @signal(i32 13, i8* %ignore)
  ret void
}

define internal void @count_step(i64 %site) #0 {
  %left = load i64, i64* @steps_left
  %is_spent = icmp eq i64 %left, 0
  call void @fail_if(i1 %is_spent, %text* @step_limit, i64 %site)
  %fewer = sub i64 %left, 1
  store i64 %fewer, i64* @steps_left
  ret void
}

define internal void @need(i64 %depth, i64 %count, i64 %site) #0 {
  %is_short = icmp slt i64 %depth, %count
  call void @fail_if(i1 %is_short, %text* @underflow, i64 %site)
  ret void
}

define internal void @need_room(i64 %depth, i64 %most, i64 %site) #0 {
  %is_over = icmp sgt i64 %depth, %most
  call void @fail_if(i1 %is_over, %text* @memory_limit, i64 %site)
  ret void
}

; Returns the new depth.
define internal i64 @slide(i64* %stack, i64 %depth, i64 %count) #0 {
  %top = sub i64 %depth, 1
  %is_enough = icmp sgt i64 %top, %count
  %lowered = sub i64 %top, %count
  %new_top = select i1 %is_enough, i64 %lowered, i64 0
  %from = getelementptr i64, i64* %stack, i64 %top
  %to = getelementptr i64, i64* %stack, i64 %new_top
  %kept = load i64, i64* %from
  store i64 %kept, i64* %to
  %new_depth = add i64 %new_top, 1
  ret i64 %new_depth
}

; Returns the new depth. The stack has room for one item beyond its limit.
define internal i64 @halibut(i64* %stack, i64 %depth, i64 %value, i64 %site) {
entry:
  %is_big = call i1 @is_big(i64 %value)
  call void @fail_if(i1 %is_big, %text* @underflow, i64 %site)
  %index = ashr i64 %value, 1
  %moves = icmp sgt i64 %index, 0
  %negated = sub i64 0, %index
  %distance = select i1 %moves, i64 %index, i64 %negated
  %count = add i64 %distance, 1
  call void @need(i64 %depth, i64 %count, i64 %site)
  %at = sub i64 %depth, %count
  %place = getelementptr i64, i64* %stack, i64 %at
  %item = load i64, i64* %place
  %end = getelementptr i64, i64* %stack, i64 %depth
  store i64 %item, i64* %end
  br i1 %moves, label %close_gap, label %copied
close_gap:
  %to = bitcast i64* %place to i8*
  %from = getelementptr i8, i8* %to, i64 8
  %bytes = mul i64 %count, 8
  %moved = call i8* @memmove(i8* %to, i8* %from, i64 %bytes)
  ret i64 %depth
copied:
  %deeper = add i64 %depth, 1
  ret i64 %deeper
}
