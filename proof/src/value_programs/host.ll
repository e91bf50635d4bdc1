; Runs the twins on the host. Each thread of the block is a coroutine, and they take turns in order.
; `@kernels`, `@sizes`, `@most_bytes`, `@count`, `@threads` and `@inputs` follow.

@current = internal global i32 0
@arrived = internal global i32 0
@phase = internal global i32 0
@results = internal global ptr null
@contexts = internal global ptr null

declare ptr @calloc(i64, i64)
declare ptr @aligned_alloc(i64, i64)
declare i32 @alarm(i32)
declare i32 @getcontext(ptr)
declare void @makecontext(ptr, ptr, i32, ...)
declare i32 @swapcontext(ptr, ptr)
declare i64 @fwrite(ptr, i64, i64, ptr)
declare ptr @memset(ptr, i32, i64)
@stdout = external global ptr

; LLVM calls these two to round to `bf16`, and only a recent libgcc has them. A `half` comes back in the same register.
define half @__truncsfbf2(float %x) {
  %bits = bitcast float %x to i32
  %high = lshr i32 %bits, 16
  %is_odd = and i32 %high, 1
  %bias = add i32 %is_odd, 32767
  %sum = add i32 %bits, %bias
  %rounded = lshr i32 %sum, 16
  %is_nan = fcmp uno float %x, %x
  %chosen = select i1 %is_nan, i32 32767, i32 %rounded
  %narrow = trunc i32 %chosen to i16
  %result = bitcast i16 %narrow to half
  ret half %result
}

; Through a float that is rounded to odd.
define half @__truncdfbf2(double %x) {
  %near = fptrunc double %x to float
  %back = fpext float %near to double
  %found = call double @llvm.fabs.f64(double %back)
  %wanted = call double @llvm.fabs.f64(double %x)
  %is_too_large = fcmp ogt double %found, %wanted
  %is_inexact = fcmp one double %back, %x
  %step = zext i1 %is_too_large to i32
  %mark = zext i1 %is_inexact to i32
  %bits = bitcast float %near to i32
  %cut = sub i32 %bits, %step
  %odd = or i32 %cut, %mark
  %float = bitcast i32 %odd to float
  %result = call half @__truncsfbf2(float %float)
  ret half %result
}

define i1 @on_host() {
  ret i1 true
}

define i32 @thread() {
  %own = load i32, ptr @current
  ret i32 %own
}

; More than any `ucontext_t` takes.
define internal ptr @context(i32 %thread) {
  %all = load ptr, ptr @contexts
  %own = getelementptr [8192 x i8], ptr %all, i32 %thread
  ret ptr %own
}

define void @pause() {
  %own = load i32, ptr @current
  %threads = load i32, ptr @threads
  %after = add i32 %own, 1
  %next = urem i32 %after, %threads
  store i32 %next, ptr @current
  %from = call ptr @context(i32 %own)
  %to = call ptr @context(i32 %next)
  call i32 @swapcontext(ptr %from, ptr %to)
  ret void
}

define void @meet() {
  %phase = load i32, ptr @phase
  %before = load i32, ptr @arrived
  %threads = load i32, ptr @threads
  %now = add i32 %before, 1
  %left = urem i32 %now, %threads
  %ends = udiv i32 %now, %threads
  %new = add i32 %phase, %ends
  store i32 %left, ptr @arrived
  store i32 %new, ptr @phase
  br label %test
test:
  %found = load i32, ptr @phase
  %waits = icmp eq i32 %found, %phase
  br i1 %waits, label %wait, label %done
wait:
  call void @pause()
  br label %test
done:
  ret void
}

; What each thread does. The first also prints each kernel's results.
define internal void @work() {
start:
  %own = call i32 @thread()
  %is_first = icmp eq i32 %own, 0
  %results = load ptr, ptr @results
  %count = load i32, ptr @count
  br label %run
run:
  %number = phi i32 [0, %start], [%next, %go_on]
  %at = getelementptr ptr, ptr @kernels, i32 %number
  %kernel = load ptr, ptr %at
  call void %kernel(ptr @inputs, ptr %results)
  call void @meet()
  br i1 %is_first, label %print, label %go_on
print:
  %size_at = getelementptr i64, ptr @sizes, i32 %number
  %size = load i64, ptr %size_at
  %file = load ptr, ptr @stdout
  call i64 @fwrite(ptr %results, i64 1, i64 %size, ptr %file)
  call ptr @memset(ptr %results, i32 0, i64 %size)
  br label %go_on
go_on:
  call void @meet()
  %next = add i32 %number, 1
  %more = icmp ult i32 %next, %count
  br i1 %more, label %run, label %done
done:
  br i1 %is_first, label %end, label %rest
rest:
  call void @pause()
  br label %rest
end:
  ret void
}

define i32 @main() {
start:
  ; A twin that the host compiles wrongly might never end.
  call i32 @alarm(i32 30)
  %threads = load i32, ptr @threads
  %wide = zext i32 %threads to i64
  %contexts = call ptr @calloc(i64 %wide, i64 8192)
  store ptr %contexts, ptr @contexts
  %most = load i64, ptr @most_bytes
  %results = call ptr @aligned_alloc(i64 256, i64 %most)
  call ptr @memset(ptr %results, i32 0, i64 %most)
  store ptr %results, ptr @results
  br label %make
make:
  %thread = phi i32 [1, %start], [%next, %make]
  %context = call ptr @context(i32 %thread)
  call i32 @getcontext(ptr %context)
  %stack = call ptr @calloc(i64 1, i64 1048576)
  ; `uc_stack` follows `uc_flags` and `uc_link`.
  %stack_at = getelementptr i8, ptr %context, i32 16
  store ptr %stack, ptr %stack_at
  %size_at = getelementptr i8, ptr %context, i32 32
  store i64 1048576, ptr %size_at
  call void (ptr, ptr, i32, ...) @makecontext(ptr %context, ptr @work, i32 0)
  %next = add i32 %thread, 1
  %more = icmp ult i32 %next, %threads
  br i1 %more, label %make, label %run
run:
  call void @work()
  ret i32 0
}
