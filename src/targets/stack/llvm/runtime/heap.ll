; The heap: an array for the addresses from 0 to @near_count, and a hash table for all others.

@near = internal global i64* null
; At least 65536.
@near_count = internal global i64 0
; The near cells that may hold a big number lie between these two.
@first_big_cell = internal global i64 1099511627776
@last_big_cell = internal global i64 0
; Pairs of an address and a value. Address 0, which is near, marks a free entry.
@far = internal global i64* null
@far_capacity = internal global i64 0
@far_count = internal global i64 0

define internal void @set_up_heap(i64* %near, i64 %count) {
  store i64* %near, i64** @near
  store i64 %count, i64* @near_count
  call void @grow_far_cells(i64 64)
  ret void
}

; A big or negative address is too large once it is rotated. The first test folds for a constant.
define internal i1 @is_near(i64 %address) alwaysinline {
  %number = lshr i64 %address, 1
  %tag = shl i64 %address, 63
  %rotated = or i64 %number, %tag
  %is_always_near = icmp ult i64 %rotated, 65536
  %count = load i64, i64* @near_count
  %is_granted = icmp ult i64 %rotated, %count
  %is_near = or i1 %is_always_near, %is_granted
  ret i1 %is_near
}

define internal i64* @near_cell(i64* %near, i64 %address) alwaysinline {
  %index = lshr i64 %address, 1
  %cell = getelementptr i64, i64* %near, i64 %index
  ret i64* %cell
}

define internal i64 @hash(i64 %address) {
entry:
  %view = alloca %view
  %big = call %big* @view_of(i64 %address, %view* %view)
  %count = call i64 @limb_count(%big* %big)
  br label %each
each:
  %index = phi i64 [ 0, %entry ], [ %next, %each ]
  %so_far = phi i64 [ 0, %entry ], [ %hash, %each ]
  %place = call i64* @limb_place(%big* %big, i64 %index)
  %limb = load i64, i64* %place
  %mixed = xor i64 %so_far, %limb
  %spread = mul i64 %mixed, -7046029254386353131
  %high = lshr i64 %spread, 32
  %folded = xor i64 %spread, %high
  %respread = mul i64 %folded, -7046029254386353131
  %top = lshr i64 %respread, 32
  %hash = xor i64 %respread, %top
  %next = add i64 %index, 1
  %has_more = icmp ult i64 %next, %count
  br i1 %has_more, label %each, label %done
done:
  ret i64 %hash
}

; The entry that has the address, or the free one where it belongs.
define internal i64* @far_entry(i64 %address) {
entry:
  %far = load i64*, i64** @far
  %capacity = load i64, i64* @far_capacity
  %mask = sub i64 %capacity, 1
  %hash = call i64 @hash(i64 %address)
  br label %probe
probe:
  %attempt = phi i64 [ %hash, %entry ], [ %next, %probe ]
  %index = and i64 %attempt, %mask
  %offset = shl i64 %index, 1
  %pair = getelementptr i64, i64* %far, i64 %offset
  %held = load i64, i64* %pair
  %is_free = icmp eq i64 %held, 0
  %order = call i64 @compare(i64 %held, i64 %address)
  %is_same = icmp eq i64 %order, 0
  %is_found = or i1 %is_free, %is_same
  %next = add i64 %attempt, 1
  br i1 %is_found, label %done, label %probe
done:
  ret i64* %pair
}

define internal void @grow_far_cells(i64 %capacity) {
entry:
  %old = load i64*, i64** @far
  %old_capacity = load i64, i64* @far_capacity
  %added = sub i64 %capacity, %old_capacity
  %bytes = mul i64 %added, 16
  call void @charge(i64 %bytes)
  %word_count = shl i64 %capacity, 1
  %new = call i64* @allocate_words(i64 %word_count)
  store i64* %new, i64** @far
  store i64 %capacity, i64* @far_capacity
  %old_pairs = bitcast i64* %old to [2 x i64]*
  br label %each
each:
  %index = phi i64 [ 0, %entry ], [ %next, %move ]
  %has_more = icmp ult i64 %index, %old_capacity
  br i1 %has_more, label %move, label %done
move:
  %from = getelementptr [2 x i64], [2 x i64]* %old_pairs, i64 %index
  %pair = load [2 x i64], [2 x i64]* %from
  %address = extractvalue [2 x i64] %pair, 0
  %place = call i64* @far_entry(i64 %address)
  %to = bitcast i64* %place to [2 x i64]*
  store [2 x i64] %pair, [2 x i64]* %to
  %next = add i64 %index, 1
  br label %each
done:
  %memory = bitcast i64* %old to i8*
  call void @free(i8* %memory)
  ret void
}

define internal i64 @load_far(i64 %address) cold noinline {
  %pair = call i64* @far_entry(i64 %address)
  %cell = getelementptr i64, i64* %pair, i64 1
  %value = load i64, i64* %cell
  ret i64 %value
}

define internal i64 @load(i64* %near, i64 %address) #0 {
  %is_near = call i1 @is_near(i64 %address)
  br i1 %is_near, label %quick, label %slow
quick:
  %cell = call i64* @near_cell(i64* %near, i64 %address)
  %value = load i64, i64* %cell
  ret i64 %value
slow:
  %far_value = call i64 @load_far(i64 %address)
  ret i64 %far_value
}

define internal void @store_far(i64 %address, i64 %value) {
  %pair = call i64* @far_entry(i64 %address)
  %held = load i64, i64* %pair
  store i64 %address, i64* %pair
  %cell = getelementptr i64, i64* %pair, i64 1
  store i64 %value, i64* %cell
  %is_new = icmp eq i64 %held, 0
  %added = zext i1 %is_new to i64
  %old_count = load i64, i64* @far_count
  %count = add i64 %old_count, %added
  store i64 %count, i64* @far_count
  %capacity = load i64, i64* @far_capacity
  %half = lshr i64 %capacity, 1
  %is_crowded = icmp ugt i64 %count, %half
  br i1 %is_crowded, label %grow, label %done
grow:
  %doubled = shl i64 %capacity, 1
  call void @grow_far_cells(i64 %doubled)
  br label %done
done:
  ret void
}

define internal void @store_slowly(i64 %address, i64 %value, i64 %site) cold noinline {
  store i64 %site, i64* @site
  %is_near = call i1 @is_near(i64 %address)
  br i1 %is_near, label %big_value, label %far_address
big_value:
  %near = load i64*, i64** @near
  %cell = call i64* @near_cell(i64* %near, i64 %address)
  store i64 %value, i64* %cell
  %index = lshr i64 %address, 1
  %first = load i64, i64* @first_big_cell
  %is_first = icmp ult i64 %index, %first
  %new_first = select i1 %is_first, i64 %index, i64 %first
  store i64 %new_first, i64* @first_big_cell
  %last = load i64, i64* @last_big_cell
  %is_last = icmp ugt i64 %index, %last
  %new_last = select i1 %is_last, i64 %index, i64 %last
  store i64 %new_last, i64* @last_big_cell
  ret void
far_address:
  call void @store_far(i64 %address, i64 %value)
  ret void
}

define internal void @store(i64* %near, i64 %address, i64 %value, i64 %site) #0 {
  %is_near = call i1 @is_near(i64 %address)
  %is_big = call i1 @is_big(i64 %value)
  %is_quick = select i1 %is_big, i1 false, i1 %is_near
  br i1 %is_quick, label %quick, label %slow
quick:
  %cell = call i64* @near_cell(i64* %near, i64 %address)
  store i64 %value, i64* %cell
  ret void
slow:
  call void @store_slowly(i64 %address, i64 %value, i64 %site)
  ret void
}

; Returns how many words it looked at.
define internal i64 @mark_heap() {
  %near = load i64*, i64** @near
  %first = load i64, i64* @first_big_cell
  %last = load i64, i64* @last_big_cell
  %span = sub i64 %last, %first
  %is_empty = icmp slt i64 %span, 0
  %inclusive = add i64 %span, 1
  %near_words = select i1 %is_empty, i64 0, i64 %inclusive
  %start = getelementptr i64, i64* %near, i64 %first
  call void @mark(i64* %start, i64 %near_words)
  %far = load i64*, i64** @far
  %capacity = load i64, i64* @far_capacity
  %far_words = shl i64 %capacity, 1
  call void @mark(i64* %far, i64 %far_words)
  %words = add i64 %near_words, %far_words
  ret i64 %words
}
