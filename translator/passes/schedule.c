/* Chooses, by the cost model, how work-items fill SIMD lanes.
 *
 * choose_lanes() picks the kernel's dimensions for lanes and rows. schedule_regions() gives each region its gang:
 * the width of its vectors and their number, or one work-item at a time.
 */
#include "analysis/cost.h"
#include "analysis/memory.h"
#include "analysis/slice.h"
#include "ir/constant.h"
#include "passes/explain.h"

enum {
    USUAL_REGISTER_BYTES = 32,
    USUAL_THREADS = 4,
    TRIVIAL_WORK = 24,  /* instructions; the tail of such a region is quicker without masks */
    LIGHT_WORK = 60,    /* likewise; such a region has no latency for a second vector to hide */
    HUGE_REGION = 1500, /* nodes; a second copy would cost the C compiler more than masks cost the kernel */
    MOST_UNROLLED_NODES = 700,
    MANY_SHUFFLED_ACCESSES = 16,
    MANY_CALLS = 14, /* enough to hide each other's latency */
    WIDE_VARIABLE_COST = 6,
    SMALL_PRIVATE_BYTES = 512,
    MOST_PRIVATE_BYTES = 1 << 17, /* per work-item in a gang */
};

static int lane_bytes_of(const Cost *cost)
{
    double total = cost->by_bytes[1] + cost->by_bytes[2] + cost->by_bytes[4] + cost->by_bytes[8];
    /* Vectors wider than a register are slow, and GCC keeps such variables in memory. So a small share decides. */
    for (int bytes = 8; bytes >= 1; bytes /= 2)
        if (cost->by_bytes[bytes] + WIDE_VARIABLE_COST * cost->variables_by_bytes[bytes] >
            total * (bytes == 8 ? 0.2 : 0.1))
            return bytes;
    return 4;
}

/* How many work-items a thread finds in a row along a dimension; zero if that is open. */
static int64_t extent_along(const Function *function, int dimension)
{
    const uint64_t *global = function->facts.global_size;
    if (function->sees_groups)
        return (int64_t)(function->required_size[dimension] ? function->required_size[dimension] : global[dimension]);
    uint64_t others = 1;
    for (int d = 0; d < 3; d++)
        if (d != dimension && function->swept >> d & 1)
            others *= global[d] && global[d] < USUAL_THREADS ? global[d] : USUAL_THREADS;
    uint64_t sharers = others < USUAL_THREADS ? USUAL_THREADS / others : 1;
    return (int64_t)((global[dimension] + sharers - 1) / sharers);
}

static int register_bytes(const Work *work)
{
    int bytes = work->compilation->options.launch.register_bytes;
    return bytes ? bytes : USUAL_REGISTER_BYTES;
}

/* For one work-item. A CPU starts fewer operations of 64 bytes at a time than of 32. */
static double cost_in_lanes(const Work *work, const Cost *cost, int dimension)
{
    double lanes = (register_bytes(work) == 64 ? 48.0 : register_bytes(work)) / lane_bytes_of(cost);
    double extent = (double)extent_along(work->function, dimension);
    return cost->per_vector / (extent > 0 && extent < lanes ? extent : lanes) + cost->per_lane;
}

bool choose_lanes(Work *work)
{
    Function *function = work->function;
    note_layouts(work->scratch, function);
    Divergence divergence = find_divergence(work->scratch, function);
    Dimensions used = 0;
    FOR_EACH_NESTED (node, &function->body)
        used |= id_dimension(node) >= 0 ? 1 << id_dimension(node) : 0;
    double least = 0;
    function->lane_dimension = __builtin_ctz(used && !function->waits ? used : function->swept);
    function->row_dimension = -1;
    if (function->waits) { /* work-items run in the order of their ids */
        function->row_dimension = function->lane_dimension == 0 && used & 2 ? 1 : -1;
        return false;
    }
    for (int d = 0; d < 3 && used & (used - 1) && is_enabled(work->compilation, "lane-choice"); d++) {
        if (!(used >> d & 1))
            continue;
        Strides strides = find_strides(work->scratch, function, divergence, d);
        Cost cost = estimate_cost(function, &strides, find_bundles(work->scratch, function, &strides), &function->body);
        /* Ranges and groups tend to be longest in their first dimension. */
        bool is_open = !extent_along(function, d);
        double price = (cost_in_lanes(work, &cost, d) + cost.far_accesses) * (least == 0 ? 1
                                                                              : is_open  ? 1.3
                                                                                         : 1.1) +
                       1e-9;
        if (least == 0 || price < least) {
            least = price;
            function->lane_dimension = d;
        }
    }
    used &= ~(1 << function->lane_dimension);
    function->row_dimension = used ? __builtin_ctz(used) : -1;
    return false;
}

static int64_t private_bytes(const Function *function)
{
    int64_t bytes = 0;
    for (int i = 0; i < function->objects.count; i++)
        bytes += function->objects.items[i]->space == SPACE_PRIVATE ? function->objects.items[i]->type->bytes : 0;
    return bytes;
}

static const char *reason_for_scalar(const Work *work, const Node *region, const Cost *cost)
{
    const Node *end = region->operands[3 + work->function->lane_dimension];
    if (work->is_scalar)
        return "as asked";
    const Node *wait = first_wait(region->body);
    if (wait)
        return arena_format(work->arena, "since line %d may wait for another work-item", wait->location.line);
    if (private_bytes(work->function) > MOST_PRIVATE_BYTES)
        return "since its private arrays are large";
    if (is_constant(end, 1) || (end->op == OP_MIN && is_constant(end->operands[1], 1)) ||
        extent_along(work->function, work->function->lane_dimension) == 1)
        return "since only one has work to do";
    double least_gain = cost->shuffled_accesses > MANY_SHUFFLED_ACCESSES ? 1.3 : 1; /* to repay the C compiler's time */
    if (cost_in_lanes(work, cost, work->function->lane_dimension) * least_gain > cost->scalar &&
        is_enabled(work->compilation, "scalar-choice"))
        return cost->has_inner_vectors ? "with vectors along its own rows, where the C compiler finds them"
                                       : "which costs less than gathering the memory that each one reads or writes";
    return NULL;
}

/* The runtime cuts such a range into whole gangs, but for its very end. */
static bool has_any_length(const Function *function)
{
    return !function->sees_groups && function->row_dimension < 0;
}

static bool seems_narrow(const Function *function)
{
    return function->sees_groups && function->row_dimension >= 0 && !extent_along(function, function->lane_dimension);
}

/* Independent vectors hide each other's latency and share uniform work, until registers run out. */
static int vectors_for(const Work *work, const Cost *cost)
{
    int vectors = 1;
    if (cost->has_loop)
        vectors = cost->carried <= 2                                     ? 4
                  : cost->carried <= 4 && has_any_length(work->function) ? 3
                  : cost->carried <= 6                                   ? 2
                                                                         : 1;
    else if (cost->scalar > LIGHT_WORK)
        vectors = 2;
    /* Lanes wait for the slowest, and 2-D groups are seldom wider than 16. */
    if (vectors > 2 && (cost->has_divergent_loop || cost->has_private_array || seems_narrow(work->function)))
        vectors = 2;
    /* With a stream of memory for each lane, more lanes would crowd the cache. */
    if (cost->walks_rows || (cost->has_private_array && private_bytes(work->function) > SMALL_PRIVATE_BYTES))
        vectors = 1;
    while (vectors > 1 &&
           (vectors * cost->nodes > MOST_UNROLLED_NODES || vectors * cost->shuffled_accesses > MANY_SHUFFLED_ACCESSES ||
            vectors * cost->calls > MANY_CALLS || vectors * cost->per_lane > 2 * cost->per_vector))
        vectors /= 2;
    return is_enabled(work->compilation, "vectors") ? vectors : 1;
}

static int lanes_in_vector(const Work *work, const Gang *gang)
{
    int lanes = register_bytes(work) / gang->width.lane_bytes;
    return lanes < gang->width.most_lanes ? lanes : gang->width.most_lanes;
}

/* No more lanes or vectors than a known row fills, and as many as divide it. */
static void fit_to_row(const Work *work, Gang *gang)
{
    int64_t extent = extent_along(work->function, work->function->lane_dimension);
    if (!extent)
        return;
    while (gang->width.most_lanes / 2 >= extent && gang->width.most_lanes * gang->width.lane_bytes > 16)
        gang->width.most_lanes /= 2;
    int64_t vectors = extent / lanes_in_vector(work, gang);
    if (gang->width.most_lanes * gang->width.lane_bytes >= 64) /* which is no limit, and needs no name of its own */
        gang->width.most_lanes = 64;
    while (gang->vectors > 1 && (gang->vectors > vectors || (vectors < 16 && vectors % gang->vectors)))
        gang->vectors--;
    gang->is_always_masked |= vectors == 0;
}

/* Whether hardly any work-item will be left over from whole gangs, so that masks would not repay their compiling. */
static bool has_rare_tail(const Work *work, const Node *region, const Cost *cost)
{
    const Function *function = work->function;
    if (!(work->compilation->options.launch.long_dimensions >> function->lane_dimension & 1) ||
        (cost->has_open_loop && function->row_dimension < 0) || !is_enabled(work->compilation, "scalar-choice"))
        return false;
    Node *end = region->operands[3 + function->lane_dimension];
    if (!function->sees_groups)
        return true;
    int64_t extent = extent_along(function, function->lane_dimension);
    Slice slice = slice_of(end, NULL);
    bool ends_with_range = false;
    for (int i = 0; i < slice.count; i++)
        ends_with_range |= slice.nodes[i]->op == OP_QUERY && slice.nodes[i]->query == QUERY_GROUP_FIRST;
    return ends_with_range && extent && extent % 16 == 0;
}

static Gang gang_for(const Work *work, const Node *region, const Cost *cost)
{
    const Function *function = work->function;
    Gang gang = {.width = {(uint8_t)lane_bytes_of(cost), seems_narrow(function) ? 8 : 64},
                 .vectors = (uint8_t)vectors_for(work, cost),
                 .rows = 1};
    /* A shuffled access under a mask goes lane by lane, and takes the C compiler as long as the whole gang's. */
    int awkward_accesses = cost->shuffled_accesses + cost->packed_accesses / 4;
    int trivial = TRIVIAL_WORK * (1 + (has_any_length(function) && !cost->calls ? awkward_accesses : 0));
    gang.has_masked_tail = cost->has_loop || cost->scalar > trivial || !is_enabled(work->compilation, "scalar-choice");
    gang.is_always_masked = cost->nodes > HUGE_REGION;
    if (cost->shuffled_accesses > 2 * MANY_SHUFFLED_ACCESSES) /* whose masked forms are the slowest of all to compile */
        gang.has_masked_tail = gang.is_always_masked = false;
    if (cost->shared_by_rows > 0 && !cost->diverges && !cost->has_private_array && cost->carried <= 2 &&
        8 * cost->nodes <= MOST_UNROLLED_NODES && is_enabled(work->compilation, "rows")) {
        gang.rows = cost->carried <= 1 ? 4 : 2;
        gang.vectors = gang.vectors > 2 ? 2 : gang.vectors;
    }
    fit_to_row(work, &gang);
    int64_t height = gang.rows > 1 ? extent_along(function, function->row_dimension) : 0;
    if (gang.rows > 1 && region->operands[3 + function->row_dimension]->op == OP_CONSTANT)
        height = (int64_t)region->operands[3 + function->row_dimension]->bits;
    while (gang.rows > 1 && ((height && gang.rows > height) || gang.is_always_masked))
        gang.rows /= 2;
    if (gang.rows == 1 && !gang.is_always_masked && has_rare_tail(work, region, cost))
        gang.has_masked_tail = false;
    return gang;
}

static void explain_empty_lanes(const Work *work, const Node *region)
{
    const Function *function = work->function;
    int64_t extent = extent_along(function, function->lane_dimension), lanes = lanes_in_vector(work, &region->gang);
    int64_t slots = (extent + lanes - 1) / lanes * lanes;
    if (4 * extent < 3 * slots)
        remark(work->compilation, region->location,
               "rows of %d work-items leave %d of %d lanes empty; make them a multiple of %d along dimension %d",
               (int)extent, (int)(slots - extent), (int)slots, (int)lanes, function->lane_dimension);
}

/* Below this many work-items in a row, one at a time costs less than lanes that are mostly empty. */
static int64_t break_even(const Cost *cost)
{
    enum { MOST = 8 };
    double gain = cost->scalar - cost->per_lane;
    return cost->per_vector >= MOST * gain ? MOST : (int64_t)(cost->per_vector / gain) + 1;
}

bool schedule_regions(Work *work)
{
    Function *function = work->function;
    note_layouts(work->scratch, function);
    Strides strides = find_lane_strides(work->scratch, function);
    Bundle **bundles = find_bundles(work->scratch, function, &strides);
    Cost whole = estimate_cost(function, &strides, bundles, &function->body);
    function->cost = whole.has_open_loop ? 0 : (int64_t)whole.scalar + 1;
    function->widest_gang = (Gang){.vectors = 1, .rows = 1};
    FOR_EACH_NESTED (region, &function->body) {
        if (region->op != OP_REGION)
            continue;
        Cost cost = estimate_cost(function, &strides, bundles, region->body);
        const char *reason = reason_for_scalar(work, region, &cost);
        region->gang = reason ? (Gang){.vectors = 1, .rows = 1} : gang_for(work, region, &cost);
        function->has_inner_vectors |=
            reason && cost.has_loop && (!work->is_scalar || (function->is_fallback && whole.has_open_loop));
        Gang *widest = &function->widest_gang;
        if (!reason && region->gang.vectors * region->gang.rows >= widest->vectors * widest->rows)
            *widest = region->gang;
        if (work->is_explained && reason)
            remark(work->compilation, region->location, "'%s' runs one work-item at a time, %s", function->name,
                   reason);
        if (work->is_explained && !reason) {
            explain_lanes(work, &strides, bundles, region);
            explain_empty_lanes(work, region);
        }
    }
    if (work->has_fallback && whole.has_loop && function->widest_gang.width.lane_bytes &&
        is_enabled(work->compilation, "scalar-choice"))
        function->fewest_items = break_even(&whole);
    if (work->is_explained && function->fewest_items > 1)
        remark(work->compilation, function->location,
               "with fewer than %d work-items along dimension %d, lanes would stay empty, so it runs one at a time",
               (int)function->fewest_items, function->lane_dimension);
    return false;
}
