kernel void k(global float *a, int n)
{
    size_t i = get_global_id(0);
    float sum = 0;
    for (int j = 0; j < n; j++)
        sum += a[i * n + j];
    a[i] = sum;
}

/* IR:
kernel k(%0:ptr a [read, written], %1:i32 n) version group, lanes along 0 {
  %2:u64 = query local_size(0)
  %3:i64 = convert %2
  region 0:i64, 0:i64, 0:i64, %3, 1:i64, 1:i64 {
    %4:u64 = query global_id(0)  ; i
    set $sum.0 0:f32
    set $j.1 0:i32
    %5:i64 = convert %1
    %6:i64 = sub never_overflows %5, 4:i64
    loop #0 {
      %7:i32 = get $j.1
      %8:i64 = convert %7
      %9:bool = gt %8, %6
      if %9 {
        break #0
      }
      %10:u64 = convert %1
      %11:u64 = mul %4, %10
      %12:u64 = convert %7
      %13:u64 = add %11, %12
      %14:ptr = offset %0, %13 * 4
      %15:f32 = load global %14
      %16:f32 = get $sum.0
      %17:f32 = add %16, %15  ; sum
      %18:i32 = add never_overflows %7, 1:i32  ; j
      %19:u64 = convert %18
      %20:u64 = add %11, %19
      %21:ptr = offset %0, %20 * 4
      %22:f32 = load global %21
      %23:f32 = add %17, %22  ; sum
      %24:i32 = add never_overflows %18, 1:i32  ; j
      %25:u64 = convert %24
      %26:u64 = add %11, %25
      %27:ptr = offset %0, %26 * 4
      %28:f32 = load global %27
      %29:f32 = add %23, %28  ; sum
      %30:i32 = add never_overflows %24, 1:i32  ; j
      %31:u64 = convert %30
      %32:u64 = add %11, %31
      %33:ptr = offset %0, %32 * 4
      %34:f32 = load global %33
      %35:f32 = add %29, %34  ; sum
      set $sum.0 %35
      %36:i32 = add never_overflows %30, 1:i32  ; j
      set $j.1 %36
    }
    loop #1 {
      %37:i32 = get $j.1
      %38:bool = ge %37, %1
      if %38 {
        break #1
      }
      %39:u64 = convert %1
      %40:u64 = mul %4, %39
      %41:u64 = convert %37
      %42:u64 = add %40, %41
      %43:ptr = offset %0, %42 * 4
      %44:f32 = load global %43
      %45:f32 = get $sum.0
      %46:f32 = add %45, %44  ; sum
      set $sum.0 %46
      %47:i32 = add never_overflows %37, 1:i32  ; j
      set $j.1 %47
    }
    %48:f32 = get $sum.0
    %49:ptr = offset %0, %4 * 4
    store global %49, %48
  }
}
*/
