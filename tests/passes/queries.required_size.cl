__attribute__((reqd_work_group_size(8, 1, 1)))
kernel void k(global ulong *a)
{
    *a = get_local_size(0);
}

/* IR:
kernel k(%0:ptr a) {
  store global %0, 8:u64
}
*/
