kernel void k(global int *lock)
{
    while (atomic_or(lock, 1))
        ;
    atomic_and(lock, 0);
}

/* IR:
kernel k(%0:ptr lock [read, written]) {
  loop #0 waits {
    %1:i32 = atomic or global %0, 1:i32
    %2:bool = eq %1, 0:i32
    if %2 {
      break #0
    }
  }
  %3:i32 = atomic and global %0, 0:i32
}
*/
