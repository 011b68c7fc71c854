/* Properties of the IR's analyses and rewrites, on functions built by hand and at random. */
#include "passes/passes.h"
#include "analysis/index.h"
#include "analysis/range.h"
#include "analysis/strides.h"
#include "ir/constant.h"

#include "suite.h"

#include <check.h>

enum { EXPRESSIONS = 2000, OPERATIONS = 10, INPUTS = 12, PARAMETERS = 3 };

typedef struct Bench {
    Compilation compilation;
    Module module;
    Function function;
    Builder builder;
    uint64_t random;
} Bench;

static void start(Bench *bench, uint64_t seed)
{
    *bench = (Bench){.compilation = {.options = {.verify = true}, .messages = stderr}, .random = seed};
    bench->module.compilation = &bench->compilation;
    bench->function.name = "test";
    bench->builder = builder_at_end(&bench->compilation.arena, &bench->function, &bench->function.body);
}

static uint64_t below(Bench *bench, uint64_t limit)
{
    bench->random = bench->random * 6364136223846793005U + 1442695040888963407U;
    return (bench->random >> 33) % limit;
}

/* Mostly near a power of two, where rules go wrong. */
static uint64_t awkward_number(Bench *bench)
{
    static const int powers[] = {0, 0, 1, 2, 4, 7, 8, 15, 16, 31, 32, 63};
    uint64_t number = (UINT64_C(1) << powers[below(bench, COUNT_OF(powers))]) + below(bench, 3) - 1;
    return below(bench, 4) ? number : -number;
}

static Scalar any_integer(Bench *bench)
{
    return (Scalar)(I8 + below(bench, U64 - I8 + 1));
}

static Node *any_operand(Bench *bench, const NodeList *values, Scalar type)
{
    if (below(bench, 3) == 0)
        return build_bits(&bench->builder, type, awkward_number(bench));
    return build_convert(&bench->builder, type, values->items[below(bench, (uint64_t)values->count)]);
}

static Node *any_operation(Bench *bench, const NodeList *values)
{
    static const Op ops[] = {OP_ADD, OP_SUB, OP_MUL, OP_DIV, OP_REM, OP_MIN, OP_MAX, OP_AND, OP_OR, OP_XOR, OP_SHL,
                             OP_SHR, OP_NEG, OP_NOT, OP_CLZ, OP_EQ,  OP_NE,  OP_LT,  OP_LE,  OP_GT, OP_GE};
    Builder *builder = &bench->builder;
    Op op = ops[below(bench, COUNT_OF(ops))];
    Node *last = values->items[values->count - 1];
    Scalar type = below(bench, 2) && last->type != BOOL ? last->type : any_integer(bench);
    Node *left = build_convert(builder, type, last), *right = any_operand(bench, values, type);
    if (op_info[op].operands == 1)
        return build_unary(builder, op, left);
    Node *result = below(bench, 4) ? build_binary(builder, op, left, right) : build_binary(builder, op, right, left);
    return result->type == BOOL && below(bench, 2)
               ? build_select(builder, result, left, any_operand(bench, values, type))
               : result;
}

static void build_expression(Bench *bench)
{
    Arena *arena = &bench->compilation.arena;
    NodeList values = {0};
    for (int i = 0; i < PARAMETERS; i++)
        APPEND(arena, values, build_parameter(&bench->builder, any_integer(bench), NULL));
    for (int i = 0; i < OPERATIONS; i++)
        APPEND(arena, values, any_operation(bench, &values));
    add_result(arena, &bench->function, add_variable(arena, &bench->function, NULL, U64));
    build_set(&bench->builder, bench->function.results.items[0],
              build_convert(&bench->builder, U64, values.items[values.count - 1]));
}

static __int128 as_number(const Node *constant)
{
    return is_signed(constant->type) ? (int64_t)constant->bits : (__int128)constant->bits;
}

static __int128 evaluate_index(Index index, Node *const *values)
{
    __int128 sum = index.constant;
    for (int i = 0; i < index.count; i++)
        sum += index.terms[i].factor * as_number(values[index.terms[i].value->id]);
    return sum;
}

static void check_index_forms(const Function *function, Node *node, Node *const *values)
{
    Index exact = exact_index(function, node), modular = modular_index(function, node, scalar_bytes(node->type));
    ck_assert(!exact.is_valid || evaluate_index(exact, values) == as_number(values[node->id]));
    ck_assert(!modular.is_valid ||
              wrap_bits(node->type, (uint64_t)evaluate_index(modular, values)) == values[node->id]->bits);
}

/* Runs straight-line code, and checks each value against its range and its forms as an index. Fails on a division by
 * zero, which may give anything. */
static bool evaluate(Bench *bench, const uint64_t *inputs, uint64_t *result)
{
    Function *function = &bench->function;
    Node **values = NEW_ARRAY(&bench->compilation.arena, Node *, function->node_count);
    for (int i = 0; i < PARAMETERS; i++)
        values[function->parameters.items[i]->id] =
            build_bits(&bench->builder, function->parameters.items[i]->type, inputs[i]);
    FOR_EACH_NODE (node, &function->body) {
        Node *operands[3] = {0};
        for (int i = 0; i < node->operand_count; i++)
            operands[i] = node->operands[i]->op == OP_CONSTANT ? node->operands[i] : values[node->operands[i]->id];
        if (node->op == OP_SET) {
            *result = operands[0]->bits;
            continue;
        }
        if ((node->op == OP_DIV || node->op == OP_REM) && operands[1]->bits == 0)
            return false;
        values[node->id] = build_pure(&bench->builder, node->op, node->type, node->operand_count, operands);
        Range range = range_of(function, node);
        ck_assert((int64_t)values[node->id]->bits >= range.low && (int64_t)values[node->id]->bits <= range.high);
        if (is_integer(node->type))
            check_index_forms(function, node, values);
    }
    return true;
}

START_TEST(rewrites_keep_values_and_analyses_describe_them)
{
    int compared = 0, removed = 0;
    for (int seed = 0; seed < EXPRESSIONS; seed++) {
        Bench bench;
        uint64_t inputs[INPUTS][PARAMETERS], before[INPUTS], after = 0;
        bool is_defined[INPUTS];
        start(&bench, (uint64_t)seed);
        build_expression(&bench);
        for (int i = 0; i < INPUTS; i++) {
            for (int j = 0; j < PARAMETERS; j++)
                inputs[i][j] = awkward_number(&bench);
            is_defined[i] = evaluate(&bench, inputs[i], &before[i]);
        }
        removed += count_nodes(&bench.function.body);
        clean_up(&(Work){.module = &bench.module,
                         .compilation = &bench.compilation,
                         .arena = &bench.compilation.arena,
                         .function = &bench.function});
        removed -= count_nodes(&bench.function.body);
        for (int i = 0; i < INPUTS; i++) {
            if (!is_defined[i])
                continue;
            ck_assert_msg(evaluate(&bench, inputs[i], &after) && after == before[i], "seed %d", seed);
            compared++;
        }
        arena_free(&bench.compilation.arena);
    }
    ck_assert_int_gt(compared, EXPRESSIONS * INPUTS / 2);
    ck_assert_int_gt(removed, EXPRESSIONS);
}
END_TEST

/* for (step = 0; step < id; step++); with `step` read afterwards or not */
START_TEST(a_counter_varies_only_if_it_outlives_a_divergent_loop)
{
    Bench bench;
    start(&bench, 0);
    bench.function.is_kernel = true;
    Builder *builder = &bench.builder;
    Variable *counter = add_variable(builder->arena, &bench.function, "step", U64);
    Node *id = build_query(builder, QUERY_GLOBAL_ID, 1);
    build_set(builder, counter, build_integer(builder, U64, 0));
    Node *loop = build_loop(builder);
    Builder inside = builder_inside(builder, loop->body);
    Node *step = build_get(&inside, counter);
    build_break_if(&inside, build_binary(&inside, OP_GE, step, id), loop);
    build_set(&inside, counter, build_binary(&inside, OP_ADD, step, build_integer(builder, U64, 1)));

    Divergence divergence = find_divergence(builder->arena, &bench.function);
    ck_assert_int_eq(varies(&divergence, loop), 1 << 1);
    ck_assert_int_eq(varies(&divergence, step), 0);
    build_get(builder, counter);
    divergence = find_divergence(builder->arena, &bench.function);
    ck_assert_int_eq(varies(&divergence, step), 1 << 1);
    arena_free(builder->arena);
}
END_TEST

START_TEST(an_index_that_may_wrap_is_guarded)
{
    Bench bench;
    start(&bench, 0);
    bench.function.is_kernel = true;
    Builder *builder = &bench.builder;
    Node *pointer = build_parameter(builder, POINTER, NULL), *id = build_query(builder, QUERY_GLOBAL_ID, 0);
    Node *whole = build_offset(builder, pointer, build_binary(builder, OP_MUL, id, build_integer(builder, U64, 3)), 4);
    Node *wrapping = build_offset(builder, pointer, build_convert(builder, U8, id), 4);
    Node *squared = build_offset(builder, pointer, build_binary(builder, OP_MUL, id, id), 4);

    Divergence divergence = find_divergence(builder->arena, &bench.function);
    Strides strides = find_strides(builder->arena, &bench.function, divergence, 0);
    ck_assert(has_step(stride_of(&strides, whole), 12) && !stride_of(&strides, whole).is_guarded);
    ck_assert(has_step(stride_of(&strides, wrapping), 4) && stride_of(&strides, wrapping).is_guarded);
    ck_assert_int_eq(stride_of(&strides, squared).pattern, VARYING);
    strides = find_strides(builder->arena, &bench.function, divergence, 1);
    ck_assert_int_eq(stride_of(&strides, squared).pattern, UNIFORM);
    arena_free(builder->arena);
}
END_TEST

/* a[(k * n + 3) * 2 + k] and a[k * 5 - n], over k */
START_TEST(an_address_has_a_stride_over_a_counter)
{
    Bench bench;
    start(&bench, 0);
    Builder *builder = &bench.builder;
    Node *pointer = build_parameter(builder, POINTER, NULL), *n = build_parameter(builder, U32, NULL);
    Node *k = build_get(builder, add_variable(builder->arena, &bench.function, "k", U32));
    Node *row = build_binary(builder, OP_ADD, build_binary(builder, OP_MUL, k, n), build_integer(builder, U32, 3));
    Node *far = build_binary(builder, OP_ADD, build_binary(builder, OP_SHL, row, build_integer(builder, U32, 1)), k);
    Node *near = build_binary(builder, OP_SUB, build_binary(builder, OP_MUL, k, build_integer(builder, U32, 5)), n);

    Stride stride = stride_over(&bench.function, build_offset(builder, pointer, far, 4), k);
    ck_assert(stride.pattern == LINEAR && stride.is_symbolic && stride.pitch == n);
    ck_assert(has_step(stride_over(&bench.function, build_offset(builder, pointer, near, 4), k), 20));
    ck_assert_int_eq(stride_over(&bench.function, build_binary(builder, OP_MUL, k, k), k).pattern, VARYING);
    ck_assert_int_eq(stride_over(&bench.function, n, k).pattern, UNIFORM);
    arena_free(builder->arena);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("passes");
    tcase_set_timeout(tests, 120);
    tcase_add_test(tests, rewrites_keep_values_and_analyses_describe_them);
    tcase_add_test(tests, a_counter_varies_only_if_it_outlives_a_divergent_loop);
    tcase_add_test(tests, an_index_that_may_wrap_is_guarded);
    tcase_add_test(tests, an_address_has_a_stride_over_a_counter);
    return run_suite("passes", tests);
}
