; Memory, and the collection of big numbers. That happens only between blocks, where every value is
; on the stack or in the heap.

declare i8* @calloc(i64, i64)
declare void @free(i8*)

@bytes_in_use = internal global i64 0
@next_collection = internal global i64 0
@all_bigs = internal global %big* null

define internal i64* @allocate_words(i64 %count) {
  %memory = call i8* @calloc(i64 %count, i64 8)
  %is_refused = icmp eq i8* %memory, null
  %site = load i64, i64* @site
  call void @fail_if(i1 %is_refused, %text* @memory_limit, i64 %site)
  %words = bitcast i8* %memory to i64*
  ret i64* %words
}

; The near cells get four times as much as each stack. If the system grants fewer addresses, all
; three are halved until they fit.
define internal %areas @allocate_areas(i64 %wanted_cells) alwaysinline {
entry:
  br label %try
try:
  %cells = phi i64 [ %wanted_cells, %entry ], [ %half, %refused ]
  %most_items = lshr i64 %cells, 2
  %room = add i64 %most_items, 1
  %near_memory = call i8* @calloc(i64 %cells, i64 8)
  %stack_memory = call i8* @calloc(i64 %room, i64 8)
  %calls_memory = call i8* @calloc(i64 %room, i64 8)
  %has_near = icmp ne i8* %near_memory, null
  %has_stack = icmp ne i8* %stack_memory, null
  %has_calls = icmp ne i8* %calls_memory, null
  %has_stacks = and i1 %has_stack, %has_calls
  %has_all = and i1 %has_near, %has_stacks
  br i1 %has_all, label %granted, label %refused
refused:
  call void @free(i8* %near_memory)
  call void @free(i8* %stack_memory)
  call void @free(i8* %calls_memory)
  %half = lshr i64 %cells, 1
  %is_too_few = icmp ult i64 %half, 65536
  %site = load i64, i64* @site
  call void @fail_if(i1 %is_too_few, %text* @memory_limit, i64 %site)
  br label %try
granted:
  %near = bitcast i8* %near_memory to i64*
  %stack = bitcast i8* %stack_memory to i64*
  %calls = bitcast i8* %calls_memory to i64*
  call void @set_up_heap(i64* %near, i64 %cells)
  %with_near = insertvalue %areas undef, i64* %near, 0
  %with_stack = insertvalue %areas %with_near, i64* %stack, 1
  %with_calls = insertvalue %areas %with_stack, i64* %calls, 2
  %all = insertvalue %areas %with_calls, i64 %most_items, 3
  ret %areas %all
}

; %bytes may be negative.
define internal void @charge(i64 %bytes) {
  %before = load i64, i64* @bytes_in_use
  %after = add i64 %before, %bytes
  store i64 %after, i64* @bytes_in_use
  %most = load i64, i64* @most_bytes
  %is_over = icmp sgt i64 %after, %most
  %site = load i64, i64* @site
  call void @fail_if(i1 %is_over, %text* @memory_limit, i64 %site)
  ret void
}

; Its limbs are 0.
define internal %big* @new_big(i64 %count) {
  %word_count = add i64 %count, 4
  %bytes = mul i64 %word_count, 8
  call void @charge(i64 %bytes)
  %words = call i64* @allocate_words(i64 %word_count)
  %big = bitcast i64* %words to %big*
  %next = load %big*, %big** @all_bigs
  %linked = insertvalue %big zeroinitializer, %big* %next, 0
  %sized = insertvalue %big %linked, i64 %bytes, 1
  %header = insertvalue %big %sized, i64 %count, 2
  store %big %header, %big* %big
  store %big* %big, %big** @all_bigs
  ret %big* %big
}

define internal void @mark(i64* %values, i64 %count) {
entry:
  br label %each
each:
  %index = phi i64 [ 0, %entry ], [ %next, %look ], [ %next, %found ]
  %next = add i64 %index, 1
  %has_more = icmp slt i64 %index, %count
  br i1 %has_more, label %look, label %done
look:
  %place = getelementptr i64, i64* %values, i64 %index
  %value = load i64, i64* %place
  %is_big = call i1 @is_big(i64 %value)
  br i1 %is_big, label %found, label %each
found:
  %big = call %big* @big_of(i64 %value)
  %mark = getelementptr %big, %big* %big, i64 0, i32 4
  store i1 true, i1* %mark
  br label %each
done:
  ret void
}

define internal void @sweep() {
entry:
  br label %each
each:
  %link = phi %big** [ @all_bigs, %entry ], [ %own_link, %look ], [ %link, %release ]
  %big = load %big*, %big** %link
  %is_last = icmp eq %big* %big, null
  br i1 %is_last, label %done, label %look
look:
  %own_link = getelementptr %big, %big* %big, i64 0, i32 0
  %mark = getelementptr %big, %big* %big, i64 0, i32 4
  %is_marked = load i1, i1* %mark
  store i1 false, i1* %mark
  br i1 %is_marked, label %each, label %release
release:
  %header = load %big, %big* %big
  %next = extractvalue %big %header, 0
  store %big* %next, %big** %link
  %bytes = extractvalue %big %header, 1
  %refund = sub i64 0, %bytes
  call void @charge(i64 %refund)
  %memory = bitcast %big* %big to i8*
  call void @free(i8* %memory)
  br label %each
done:
  ret void
}

; The next one is due after as much as this one looked at, or after half of what is left.
define internal void @collect(i64* %stack, i64 %depth) cold noinline {
  call void @mark(i64* %stack, i64 %depth)
  %cells = call i64 @mark_heap()
  call void @sweep()
  %roots = add i64 %depth, %cells
  %root_bytes = mul i64 %roots, 8
  %in_use = load i64, i64* @bytes_in_use
  %work = add i64 %root_bytes, %in_use
  %wanted = add i64 %work, 1048576
  %most = load i64, i64* @most_bytes
  %left = sub i64 %most, %in_use
  %half = lshr i64 %left, 1
  %is_scarce = icmp ult i64 %half, %wanted
  %allowance = select i1 %is_scarce, i64 %half, i64 %wanted
  %next = add i64 %in_use, %allowance
  store i64 %next, i64* @next_collection
  ret void
}

define internal void @collect_if_due(i64* %stack, i64 %depth) #0 {
  %in_use = load i64, i64* @bytes_in_use
  %next = load i64, i64* @next_collection
  %is_due = icmp sgt i64 %in_use, %next
  br i1 %is_due, label %collect, label %done
collect:
  call void @collect(i64* %stack, i64 %depth)
  br label %done
done:
  ret void
}
