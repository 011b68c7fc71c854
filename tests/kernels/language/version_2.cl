/* What OpenCL C 2.0 added. */
global int table[4] = {1, 2, 3, 4}, *global cursor = table + 2;
int zeros[8];

static int bump(int *counter)
{
    static const int step = 10;
    return *counter += step;
}

static int space_of(int *pointer)
{
    return (to_global(pointer) != NULL) + 2 * (to_local(pointer) != NULL) + 4 * (to_private(pointer) != NULL);
}

kernel void generic_pointers(global int *out)
{
    local int shared[6];
    int i = get_global_id(0), own = i;
    shared[get_local_id(0)] = 100 + i;
    int *any = i % 3 == 0 ? (int *)&own : i % 3 == 1 ? (int *)&shared[get_local_id(0)] : (int *)&out[i];
    int bumped = bump(any);
    out[i] = bumped + 1000 * (own + cursor[i & 1] + zeros[i % 8]);
}

kernel void spaces(global int *out)
{
    local int shared;
    int i = get_global_id(0), own;
    out[i] = space_of(i % 3 == 0 ? (int *)&own : i % 3 == 1 ? (int *)&shared : (int *)out);
}

kernel void c11_atomics(global atomic_int *counts, global atomic_float *real, global int *out)
{
    local atomic_uint arrived;
    int i = get_global_id(0);
    global atomic_int *own = counts + 3 + i;
    if (get_local_id(0) == 0)
        atomic_init(&arrived, 5);
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    atomic_fetch_add_explicit(&arrived, 2, memory_order_relaxed, memory_scope_work_group);
    atomic_fetch_sub(counts, i);
    atomic_fetch_max_explicit(counts + 1, i % 7, memory_order_acq_rel);
    atomic_fetch_or(counts + 2, 1 << i);
    float seen = atomic_load(real);
    while (!atomic_compare_exchange_weak(real, &seen, seen + 0.5f)) {
    }
    atomic_store(own, i);
    int expected = 4, swapped = atomic_compare_exchange_strong(own, &expected, -1);
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device);
    work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
    out[i] = atomic_load(&arrived) + 100 * swapped + 1000 * expected + 100000 * atomic_exchange(own, 0);
    out[i] += 3 * atomic_flag_test_and_set((global atomic_flag *)own);
    out[i] += 7 * atomic_flag_test_and_set((global atomic_flag *)own);
    atomic_flag_clear((global atomic_flag *)own);
}

kernel void uneven_groups(global int *out)
{
    out[get_global_linear_id()] = get_local_linear_id() + 100 * get_local_size(0) + 1000 * get_local_size(1) +
                                  10000 * get_enqueued_local_size(0) + 100000 * get_num_groups(1);
}

/* Right for sub-groups of any size. */
kernel void sub_groups(global int *out)
{
    int i = get_global_id(0), lane = get_sub_group_local_id(), size = get_sub_group_size();
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = (sub_group_reduce_add(2) == 2 * size) + (sub_group_scan_exclusive_add(3) == 3 * lane) +
             (sub_group_scan_inclusive_max(i) == i) + (sub_group_broadcast(i, 0) == i - lane) +
             (sub_group_scan_exclusive_min(7) == (lane ? 7 : INT_MAX)) +
             (sub_group_scan_exclusive_max(7.0f) == (lane ? 7 : -INFINITY)) + !!sub_group_all(i + 1) +
             !sub_group_any(0) + (get_sub_group_id() * get_max_sub_group_size() + lane == get_local_id(0)) +
             (get_sub_group_id() < get_num_sub_groups());
}
