/* Sub-groups' ids, shuffles, ballots and votes. */
#include "sub_group.h"

#define QUERY(type, name, value) \
    OVERLOAD type builtin_##name(void) \
    { \
        return value; \
    }

QUERY(uint, get_max_sub_group_size, SIZE)
QUERY(uint, get_sub_group_size, items_in_group() % SIZE == 0 ? SIZE : min(SIZE, items_in_group() - (item() - lane())))
QUERY(uint, get_sub_group_local_id, lane())
QUERY(uint, get_sub_group_id, item() / SIZE)
QUERY(uint, get_num_sub_groups, (items_in_group() + SIZE - 1) / SIZE)
QUERY(uint, get_enqueued_num_sub_groups,
      (get_enqueued_local_size(0) * get_enqueued_local_size(1) * get_enqueued_local_size(2) + SIZE - 1) / SIZE)
QUERY(ulong, present_lanes, lanes_below(builtin_get_sub_group_size()))

OVERLOAD void builtin_sub_group_barrier(uint flags)
{
    if (SIZE > 1)
        __ocl2c_lockstep();
}

OVERLOAD void builtin_sub_group_barrier(uint flags, uint scope)
{
    builtin_sub_group_barrier(flags);
}

/* Lanes that are elsewhere cannot clear their own votes, so each lane that is here clears them all. */
static ulong ballot(bool holds)
{
    if (SIZE == 1)
        return holds;
    local int *votes = (local int *)__ocl2c_group_memory() + (item() - lane());
    for (int i = 0; i < (int)SIZE; i++)
        votes[i] = 0;
    __ocl2c_lockstep();
    votes[lane()] = holds;
    __ocl2c_lockstep();
    ulong lanes = 0;
    for (int i = 0; i < (int)SIZE; i++)
        lanes |= (ulong)votes[i] << i;
    __ocl2c_lockstep();
    return lanes;
}

static uint4 as_mask(ulong lanes)
{
    return (uint4)(as_uint2(lanes & lanes_below(SIZE)), 0, 0);
}

static ulong lanes_in(uint4 mask)
{
    return as_ulong(mask.xy) & lanes_below(SIZE);
}

QUERY(ulong, active_lanes, ballot(true))
QUERY(int, sub_group_elect, ctz(ballot(true)) == lane())
QUERY(uint4, get_sub_group_eq_mask, as_mask(1ul << lane()))
QUERY(uint4, get_sub_group_lt_mask, as_mask(lanes_below(lane())))
QUERY(uint4, get_sub_group_le_mask, as_mask(lanes_below(lane() + 1)))
QUERY(uint4, get_sub_group_ge_mask, as_mask(~lanes_below(lane())))
QUERY(uint4, get_sub_group_gt_mask, as_mask(~lanes_below(lane() + 1)))

#define FUNCTION(type, name, parameters, value) \
    OVERLOAD type builtin_##name parameters \
    { \
        return value; \
    }

FUNCTION(int, sub_group_all, (int x), ballot(!x) == 0)
FUNCTION(int, sub_group_any, (int x), ballot(x) != 0)
FUNCTION(int, sub_group_non_uniform_all, (int x), ballot(!x) == 0)
FUNCTION(int, sub_group_non_uniform_any, (int x), ballot(x) != 0)
FUNCTION(uint4, sub_group_ballot, (int x), as_mask(ballot(x)))
FUNCTION(int, sub_group_inverse_ballot, (uint4 mask), lanes_in(mask) >> lane() & 1)
FUNCTION(int, sub_group_ballot_bit_extract, (uint4 mask, uint at), as_ulong(at & 64 ? mask.zw : mask.xy) >> at & 1)
FUNCTION(uint, sub_group_ballot_bit_count, (uint4 mask), popcount(lanes_in(mask)))
FUNCTION(uint, sub_group_ballot_inclusive_scan, (uint4 mask), popcount(lanes_in(mask) & lanes_below(lane() + 1)))
FUNCTION(uint, sub_group_ballot_exclusive_scan, (uint4 mask), popcount(lanes_in(mask) & lanes_below(lane())))
FUNCTION(uint, sub_group_ballot_find_lsb, (uint4 mask), ctz(lanes_in(mask)))
FUNCTION(uint, sub_group_ballot_find_msb, (uint4 mask), 63 - clz(lanes_in(mask)))

#define SHUFFLES(type, least, greatest) \
    HELPER type from_lane(type x, uint source) \
    { \
        if (SIZE == 1) \
            return x; \
        local type *slots = __ocl2c_group_memory(); \
        slots[item()] = x; \
        __ocl2c_lockstep(); \
        x = slots[item() - lane() + (source & (SIZE - 1))]; \
        __ocl2c_lockstep(); \
        return x; \
    } \
    HELPER type from_pair(type first, type second, uint source) \
    { \
        first = from_lane(first, source); \
        second = from_lane(second, source); \
        return source & SIZE ? second : first; \
    } \
    FUNCTION(type, sub_group_broadcast, (type x, uint source), from_lane(x, source)) \
    FUNCTION(type, sub_group_non_uniform_broadcast, (type x, uint source), from_lane(x, source)) \
    FUNCTION(type, sub_group_broadcast_first, (type x), from_lane(x, ctz(ballot(true)))) \
    FUNCTION(int, sub_group_non_uniform_all_equal, (type x), ballot(x != from_lane(x, ctz(ballot(true)))) == 0) \
    FUNCTION(type, sub_group_shuffle, (type x, uint source), from_lane(x, source)) \
    FUNCTION(type, sub_group_shuffle_xor, (type x, uint bits), from_lane(x, lane() ^ bits)) \
    FUNCTION(type, sub_group_shuffle_up, (type x, uint distance), from_lane(x, lane() - distance)) \
    FUNCTION(type, sub_group_shuffle_down, (type x, uint distance), from_lane(x, lane() + distance)) \
    FUNCTION(type, intel_sub_group_shuffle, (type x, uint source), from_lane(x, source)) \
    FUNCTION(type, intel_sub_group_shuffle_xor, (type x, uint bits), from_lane(x, lane() ^ bits)) \
    FUNCTION(type, intel_sub_group_shuffle_up, (type before, type x, uint by), from_pair(x, before, lane() - by)) \
    FUNCTION(type, intel_sub_group_shuffle_down, (type x, type after, uint by), from_pair(x, after, lane() + by))

FOR_EACH_INTEGER(SHUFFLES)
FOR_EACH_REAL(SHUFFLES)

/* Intel's blocks of a buffer: component k of each lane lies k sub-groups further on. */
#define BLOCKS(type, suffix, width) \
    OVERLOAD type##width builtin_intel_sub_group_block_read##suffix##width(const global type *block) \
    { \
        type##width x; \
        for (uint k = 0; k < sizeof x / sizeof(type); k++) \
            ((private type *)&x)[k] = block[k * SIZE + lane()]; \
        return x; \
    } \
    OVERLOAD void builtin_intel_sub_group_block_write##suffix##width(global type *block, type##width x) \
    { \
        for (uint k = 0; k < sizeof x / sizeof(type); k++) \
            block[k * SIZE + lane()] = ((private type *)&x)[k]; \
    }

#define BLOCKS_OF(type, suffix) BLOCKS(type, suffix, ) BLOCKS(type, suffix, 2) BLOCKS(type, suffix, 4) BLOCKS(type, suffix, 8)

BLOCKS_OF(uint, )
BLOCKS_OF(uint, _ui)
BLOCKS_OF(ushort, _us)
