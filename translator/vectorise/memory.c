/* Widens loads and stores: contiguous or strided where the address is LINEAR, else by a vector of indices. */
#include "vectorise/vectorise.h"

#include "analysis/memory.h"
#include "analysis/range.h"
#include "ir/constant.h"

/* The memory of one part. */
typedef struct Place {
    Access access;
    Node *pointer;
    Node *spread; /* the count, the stride or the indices */
    int64_t scale;
} Place;

/* One vector access for each part, for a lone LOAD or STORE or for a whole bundle. */
typedef struct Transfer {
    Bundle bundle;
    Scalar type;
    Node *results[MOST_VECTORS][LONGEST_BUNDLE];
} Transfer;

static Place affine_place(Vectoriser *vectoriser, const Transfer *transfer, Affine affine, int vector)
{
    Builder *builder = &vectoriser->builder;
    Stride stride = lane_stride(vectoriser, transfer->bundle.leader->operands[0]);
    Node *skipped = build_lane_count(vectoriser, vector);
    if (stride.is_symbolic)
        return (Place){ACCESS_STRIDED,
                       build_offset(builder, affine.base, build_exact(builder, OP_MUL, skipped, affine.step), 1),
                       affine.step, 0};
    Node *pointer = build_offset(builder, affine.base, skipped, stride.step);
    if (stride.step == scalar_bytes(transfer->type) && transfer->bundle.length == 1)
        return (Place){ACCESS_CONTIGUOUS, pointer, NULL, 0};
    return (Place){ACCESS_STRIDED, pointer, affine.step, 0};
}

static bool fits_32_bits(const Vectoriser *vectoriser, const Index *offsets, int64_t unit)
{
    double lowest = 0, highest = 0;
    for (int i = 0; i < offsets->count; i++) {
        Range range = range_of(vectoriser->source, offsets->terms[i].value);
        double factor = (double)offsets->terms[i].factor / (double)unit;
        lowest += factor * (double)(factor > 0 ? range.low : range.high);
        highest += factor * (double)(factor > 0 ? range.high : range.low);
    }
    return lowest >= INT32_MIN && highest <= INT32_MAX;
}

static Node *add_offsets(Vectoriser *vectoriser, const Index *offsets, Scalar type, int64_t unit, int part)
{
    Builder *builder = &vectoriser->builder;
    Node *sum = NULL;
    for (int i = 0; i < offsets->count; i++) {
        Node *term = build_convert(builder, type, vector_of(vectoriser, offsets->terms[i].value, part));
        if (offsets->terms[i].factor != unit)
            term = build_binary(builder, OP_MUL, term,
                                build_splat(vectoriser, build_integer(builder, type, offsets->terms[i].factor / unit)));
        sum = sum ? build_binary(builder, OP_ADD, sum, term) : term;
    }
    return sum;
}

/* As in `(tile - origin)[id]`, where the base lies far outside the array and the index makes up for it. */
static bool has_far_base(const Vectoriser *vectoriser, const Index *address)
{
    for (int i = 0; i < address->count; i++) {
        Node *value = address->terms[i].value;
        if (scalar_bytes(value->type) == 8 && lane_stride(vectoriser, value).pattern == UNIFORM &&
            !fits_in(vectoriser->source, value, I32))
            return true;
    }
    return address->constant != (int32_t)address->constant;
}

/* Takes out of an address all that its lanes have in common, as a scalar. NULL if that leaves no terms to index by. */
static Node *take_common_part(Vectoriser *vectoriser, Index *address, int row)
{
    if (!address->is_valid || lane_stride(vectoriser, address->base).pattern != UNIFORM)
        return NULL;
    Builder *builder = &vectoriser->builder;
    Node *base = scalar_of(vectoriser, address->base, row);
    for (int i = 0; i < address->count; i++) {
        if (lane_stride(vectoriser, address->terms[i].value).pattern != UNIFORM)
            continue;
        Term term = take_term(address, i--);
        base = build_offset(builder, base, scalar_of(vectoriser, term.value, row), term.factor);
    }
    return address->count ? build_byte_offset(builder, base, address->constant) : NULL;
}

static Place indexed_place(Vectoriser *vectoriser, const Node *access, int part)
{
    Builder *builder = &vectoriser->builder;
    Node *pointer = access->operands[0];
    Index offsets = coarse_index(pointer, false);
    bool is_small = is_small_memory(vectoriser->source, access) && !has_far_base(vectoriser, &offsets);
    if (!is_small) { /* a 64-bit index often comes apart into narrower terms */
        Index finer = coarse_index(pointer, true);
        offsets = finer.is_valid ? finer : offsets;
    }
    Node *base = take_common_part(vectoriser, &offsets, part / vectoriser->gang.vectors);
    if (!base)
        return (Place){ACCESS_INDEXED64, build_bits(builder, POINTER, 0),
                       build_convert(builder, I64, vector_of(vectoriser, pointer, part)), 0};
    Node *index = offsets.terms[0].value;
    int64_t scale = grain_of(&offsets);
    if (scale <= INT32_MAX && (is_small || fits_32_bits(vectoriser, &offsets, scale)))
        return (Place){ACCESS_INDEXED, base, add_offsets(vectoriser, &offsets, I32, scale, part), scale};
    if (offsets.count == 1 && index->type == U32 && scale == offsets.terms[0].factor && scale <= 1024) {
        /* Indices are signed, so count from the middle of the unsigned range. */
        Node *middle = build_bits(builder, U32, UINT32_C(1) << 31);
        Node *flipped =
            build_binary(builder, OP_XOR, vector_of(vectoriser, index, part), build_splat(vectoriser, middle));
        return (Place){ACCESS_INDEXED, build_offset(builder, base, middle, scale), build_convert(builder, I32, flipped),
                       scale};
    }
    return (Place){ACCESS_INDEXED64, base, add_offsets(vectoriser, &offsets, I64, 1, part), 0};
}

/* As for the red, green and blue of a `uchar4`: narrow fields, with one word for each lane. */
static bool lies_in_words(const Vectoriser *vectoriser, const Transfer *transfer, Place place)
{
    int length = transfer->bundle.length;
    return transfer->bundle.leader->op == OP_LOAD && place.access == ACCESS_STRIDED && is_constant(place.spread, 4) &&
           length * scalar_bytes(transfer->type) < 4 && (length > 1 || vectoriser->gang.width.lane_bytes >= 4) &&
           is_enabled(vectoriser->work->compilation, "coalesce-bytes");
}

static void load_from_words(Vectoriser *vectoriser, Transfer *transfer, Node *start, int vector)
{
    Builder *builder = &vectoriser->builder;
    int bytes = scalar_bytes(transfer->type);
    Node *unwanted = build_integer(builder, I64, 4 - transfer->bundle.length * bytes);
    Node *words = build_node(builder, OP_VECTOR_LOAD, U32, 2, (Node *[]){start, unwanted});
    words->width = vectoriser->gang.width;
    words->access = ACCESS_TRIMMED;
    words->fields = 1;
    for (int i = 0; i < transfer->bundle.length; i++) {
        Node *bits = build_splat(vectoriser, build_integer(builder, U32, 8L * bytes * i));
        transfer->results[vector][i] =
            build_convert(builder, transfer->type, i ? build_binary(builder, OP_SHR, words, bits) : words);
    }
}

static void transfer_part(Vectoriser *vectoriser, Transfer *transfer, Place place, int part)
{
    Builder *builder = &vectoriser->builder;
    const Bundle *bundle = &transfer->bundle;
    int vector = part % vectoriser->gang.vectors, count = 0;
    bool is_load = bundle->leader->op == OP_LOAD;
    Node *operands[3 + LONGEST_BUNDLE], *mask = vectoriser->mask.vectors[vector];
    Space space = accessed_space(vectoriser->source, bundle->leader);
    /* Scratch memory is this thread's own and has a margin, so lanes next to an active one can be touched. */
    bool has_active_lane = !bundle->pack.position;
    if (mask && has_active_lane && place.access == ACCESS_CONTIGUOUS &&
        (space == SPACE_LOCAL || space == SPACE_PRIVATE)) {
        place.access = is_load ? ACCESS_CONTIGUOUS : ACCESS_BLENDED;
        mask = is_load ? NULL : mask;
    } else if (mask && has_active_lane && place.access == ACCESS_CONTIGUOUS && mask->op == OP_FIRST_LANES) {
        place = (Place){ACCESS_FIRST, place.pointer, mask->operands[0], 0};
        mask = NULL;
    }
    int64_t to_first = -(int64_t)bundle->leader_position * scalar_bytes(transfer->type);
    if (to_first && place.access == ACCESS_INDEXED64 && place.pointer->op == OP_CONSTANT) /* C lets no null move */
        place.spread =
            build_binary(builder, OP_ADD, place.spread, build_splat(vectoriser, build_integer(builder, I64, to_first)));
    else
        place.pointer = build_byte_offset(builder, place.pointer, to_first);
    operands[count++] = place.pointer;
    if (!mask && lies_in_words(vectoriser, transfer, place)) {
        load_from_words(vectoriser, transfer, operands[0], vector);
        return;
    }
    if (place.spread)
        operands[count++] = place.spread;
    for (int i = 0; i < bundle->length && !is_load; i++)
        operands[count++] = vector_of(vectoriser, bundle->members[i]->operands[1], part);
    if (mask)
        operands[count++] = mask;
    Node *access = build_node(builder, is_load ? OP_VECTOR_LOAD : OP_VECTOR_STORE, is_load ? transfer->type : VOID,
                              count, operands);
    access->width = vectoriser->gang.width;
    access->access = place.access;
    access->scale = place.scale;
    access->fields = (uint8_t)bundle->length;
    access->is_masked = mask != NULL;
    for (int i = 0; i < bundle->length && is_load; i++) {
        transfer->results[vector][i] =
            bundle->length == 1 ? access : build_node(builder, OP_FIELD, transfer->type, 1, &access);
        transfer->results[vector][i]->index = i;
    }
}

static void transfer_row(Vectoriser *vectoriser, Transfer *transfer, int row, bool is_affine)
{
    Node *leader = transfer->bundle.leader, *pointer = leader->operands[0];
    for (int vector = 0; vector < vectoriser->gang.vectors; vector++) {
        int part = row * vectoriser->gang.vectors + vector;
        if (is_affine && has_step(lane_stride(vectoriser, pointer), 0)) {
            Node *load =
                build_load(&vectoriser->builder, leader->type, affine_of(vectoriser, pointer, row).base, leader->space);
            transfer->results[vector][0] = build_splat(vectoriser, load);
        } else {
            transfer_part(vectoriser, transfer,
                          is_affine ? affine_place(vectoriser, transfer, affine_of(vectoriser, pointer, row), vector)
                                    : indexed_place(vectoriser, leader, part),
                          part);
        }
    }
}

static void transfer_guarded(Vectoriser *vectoriser, Transfer *transfer, int row, Node *guard)
{
    const Bundle *bundle = &transfer->bundle;
    int fields = bundle->leader->op == OP_LOAD ? bundle->length : 0, count = vectoriser->gang.vectors * fields;
    Variable *results[MOST_VECTORS * LONGEST_BUNDLE];
    const Node *root = root_of(bundle->leader->operands[0]);
    const char *source = root->op == OP_ADDRESS ? root->object->name : root->name;
    const char *name = source ? arena_format(vectoriser->work->arena, "%s_value", source) : "loaded";
    for (int i = 0; i < count; i++) {
        const Node *member = bundle->members[i % fields];
        results[i] = add_vector_variable(vectoriser, member->name ? member->name : name, transfer->type);
    }
    Builder outside = vectoriser->builder;
    Node *branch = build_if(&outside, guard);
    branch->is_likely = true;
    for (int side = 0; side < 2; side++) {
        vectoriser->builder = builder_inside(&outside, side ? branch->otherwise : branch->body);
        transfer_row(vectoriser, transfer, row, side == 0);
        for (int i = 0; i < count; i++)
            build_set(&vectoriser->builder, results[i], transfer->results[i / fields][i % fields]);
    }
    vectoriser->builder = outside;
    for (int i = 0; i < count; i++)
        transfer->results[i / fields][i % fields] = build_get(&vectoriser->builder, results[i]);
}

static Node *guard_of(Vectoriser *vectoriser, const Node *access, int row)
{
    Node *offset = offset_by_lane(&vectoriser->strides, access->operands[0]);
    bool needs_no_test = offset->op == OP_OFFSET && !vectoriser->mask.vectors[0] &&
                         cannot_wrap(&vectoriser->strides, vectoriser->source, access, offset);
    return affine_of(vectoriser, needs_no_test ? offset->operands[1] : access->operands[0], row).guard;
}

/* Member k of n takes the k-th of the n vectors that a part's memory fills. Its only mask is that of a row's end. */
static void widen_packed(Vectoriser *vectoriser, Node *access, const Bundle *bundle)
{
    Builder *builder = &vectoriser->builder;
    Transfer transfer = {.bundle = *bundle, .type = accessed_type(access)};
    PackPlace pack = bundle->pack;
    int bytes = scalar_bytes(transfer.type), vectors = vectoriser->gang.vectors;
    Mask mask = vectoriser->mask;
    Widened *value = start_value(vectoriser, access);
    if (mask.vectors[0]) {
        Node *elements =
            build_exact(builder, OP_MUL, mask.vectors[0]->operands[0], build_integer(builder, I64, pack.length));
        Node *left = build_exact(builder, OP_SUB, elements, build_lane_count(vectoriser, pack.position));
        vectoriser->mask.vectors[0] = build_like(builder, mask.vectors[0], &left);
    }
    for (int part = 0; part < count_parts(vectoriser) && is_own_row(vectoriser, access, part / vectors); part++) {
        Node *start = build_byte_offset(builder, affine_of(vectoriser, access->operands[0], part / vectors).base,
                                        -(int64_t)pack.position * bytes);
        Node *skipped = build_lane_count(vectoriser, part % vectors * pack.length + pack.position);
        transfer_part(vectoriser, &transfer,
                      (Place){ACCESS_CONTIGUOUS, build_offset(builder, start, skipped, bytes), NULL, 0}, part);
        value->parts[part] = transfer.results[part % vectors][0];
        if (access->op == OP_LOAD)
            name_part(vectoriser, value->parts[part], access, part);
    }
    vectoriser->mask = mask;
}

void widen_access(Vectoriser *vectoriser, Node *access)
{
    Compilation *compilation = vectoriser->work->compilation;
    const Bundle *bundle = is_enabled(compilation, "bundle-accesses") ? vectoriser->bundles[access->id] : NULL;
    if (bundle && bundle->leader != access)
        return;
    if (bundle && bundle->pack.length) {
        widen_packed(vectoriser, access, bundle);
        return;
    }
    Scalar type = accessed_type(access);
    Transfer transfer = {.bundle = bundle ? *bundle : (Bundle){1, {access}, access, 0, {0}},
                         .type = type == POINTER ? U64 : type};
    Stride stride = lane_stride(vectoriser, access->operands[0]);
    bool is_affine = stride.pattern == LINEAR && (access->op == OP_LOAD || !has_step(stride, 0)) &&
                     (!stride.is_guarded || is_enabled(compilation, "contiguity-tests"));
    bool by_row = false;
    for (int i = 0; i < transfer.bundle.length; i++) {
        start_value(vectoriser, transfer.bundle.members[i]);
        by_row |= is_own_row(vectoriser, transfer.bundle.members[i], 1);
    }
    for (int row = 0; row < (by_row ? vectoriser->gang.rows : 1); row++) {
        Node *guard =
            is_affine ? hoist_guard(vectoriser, access->operands[0], guard_of(vectoriser, access, row)) : NULL;
        if (guard)
            transfer_guarded(vectoriser, &transfer, row, guard);
        else
            transfer_row(vectoriser, &transfer, row, is_affine);
        for (int i = 0; i < transfer.bundle.length * vectoriser->gang.vectors && access->op == OP_LOAD; i++) {
            const Node *member = transfer.bundle.members[i % transfer.bundle.length];
            int vector = i / transfer.bundle.length, part = row * vectoriser->gang.vectors + vector;
            vectoriser->values[member->id].parts[part] = transfer.results[vector][i % transfer.bundle.length];
            name_part(vectoriser, vectoriser->values[member->id].parts[part], member, part);
        }
    }
}

/* A row's first lane stands for the rest, which lie next to it. */
void widen_prefetch(Vectoriser *vectoriser, const Node *prefetch)
{
    if (lane_stride(vectoriser, prefetch->operands[0]).pattern != LINEAR)
        return;
    for (int row = 0; row < vectoriser->gang.rows; row++) {
        Node *address = affine_of(vectoriser, prefetch->operands[0], row).base;
        build_node(&vectoriser->builder, OP_PREFETCH, VOID, 1, &address);
    }
}
