/* Widens pure operations and variables: a scalar for each row where they are uniform, else a vector for each part. */
#include "vectorise/vectorise.h"

static const Stride uniform = {.pattern = UNIFORM, .is_exact = true};

static bool has_lanes(const Vectoriser *vectoriser)
{
    return vectoriser->gang.width.lane_bytes != 0;
}

Stride lane_stride(const Vectoriser *vectoriser, const Node *node)
{
    return has_lanes(vectoriser) ? stride_of(&vectoriser->strides, node) : uniform;
}

int count_parts(const Vectoriser *vectoriser)
{
    return vectoriser->gang.rows * vectoriser->gang.vectors;
}

static bool differs_by_row(const Vectoriser *vectoriser, Dimensions dimensions)
{
    return vectoriser->gang.rows > 1 && dimensions >> vectoriser->source->row_dimension & 1;
}

bool is_own_row(const Vectoriser *vectoriser, const Node *node, int row)
{
    return row == 0 || differs_by_row(vectoriser, varies(&vectoriser->strides.divergence, node));
}

Widened *start_value(Vectoriser *vectoriser, const Node *node)
{
    Widened *value = &vectoriser->values[node->id];
    value->rows = NEW_ARRAY(vectoriser->work->scratch, Affine, vectoriser->gang.rows);
    value->parts = NEW_ARRAY(vectoriser->work->scratch, Node *, count_parts(vectoriser));
    return value;
}

Node *scalar_of(Vectoriser *vectoriser, Node *node, int row)
{
    if (node->op == OP_CONSTANT)
        return build_bits(&vectoriser->builder, node->type, node->bits);
    const Affine *rows = vectoriser->values[node->id].rows;
    return rows ? rows[is_own_row(vectoriser, node, row) ? row : 0].base : node;
}

Node *build_splat(Vectoriser *vectoriser, Node *scalar)
{
    scalar = build_bitcast(&vectoriser->builder, lane_type(scalar->type), scalar);
    Node *splat = build_node(&vectoriser->builder, OP_SPLAT, scalar->type, 1, &scalar);
    splat->width = vectoriser->gang.width;
    return splat;
}

Node *vector_of(Vectoriser *vectoriser, Node *node, int part)
{
    int row = part / vectoriser->gang.vectors;
    if (lane_stride(vectoriser, node).pattern == UNIFORM)
        return build_splat(vectoriser, scalar_of(vectoriser, node, row));
    return vectoriser->values[node->id]
        .parts[is_own_row(vectoriser, node, row) ? part : part % vectoriser->gang.vectors];
}

Node *build_lane_count(Vectoriser *vectoriser, int vectors)
{
    Builder *builder = &vectoriser->builder;
    if (!has_lanes(vectoriser) || vectors == 0)
        return build_integer(builder, I64, vectors);
    Node *lanes = build_node(builder, OP_LANE_COUNT, I64, 0, NULL);
    lanes->gang.width = vectoriser->gang.width;
    return build_exact(builder, OP_MUL, lanes, build_integer(builder, I64, vectors));
}

static const char *numbered(const Vectoriser *vectoriser, const char *name, int index, bool is_one_of_several)
{
    return name && is_one_of_several ? arena_format(vectoriser->work->arena, "%s_%d", name, index) : name;
}

void name_part(const Vectoriser *vectoriser, Node *part, const Node *source, int index)
{
    bool is_one_of_several = (is_vector(part) && vectoriser->gang.vectors > 1) || is_own_row(vectoriser, source, 1);
    if (part->parent && part->op != OP_GET && !part->name)
        part->name = numbered(vectoriser, source->name, index, is_one_of_several);
}

Variable *add_vector_variable(Vectoriser *vectoriser, const char *name, Scalar type)
{
    Variable *variable = add_variable(vectoriser->work->arena, vectoriser->builder.function, name, lane_type(type));
    variable->width = vectoriser->gang.width;
    return variable;
}

static Stride variable_stride(const Vectoriser *vectoriser, const Variable *variable)
{
    return has_lanes(vectoriser) ? vectoriser->strides.of_variable[variable->id] : uniform;
}

static int rows_of(const Vectoriser *vectoriser, const Variable *variable)
{
    return differs_by_row(vectoriser, vectoriser->strides.divergence.of_variable[variable->id]) ? vectoriser->gang.rows
                                                                                                : 1;
}

static const WidenedVariable *widened_variable(Vectoriser *vectoriser, const Variable *variable)
{
    WidenedVariable *widened = &vectoriser->variables[variable->id];
    if (widened->copies)
        return widened;
    Work *work = vectoriser->work;
    Stride stride = variable_stride(vectoriser, variable);
    int count = rows_of(vectoriser, variable) * (stride.pattern == VARYING ? vectoriser->gang.vectors : 1);
    widened->copies = NEW_ARRAY(work->scratch, Variable *, count);
    widened->steps = NEW_ARRAY(work->scratch, Variable *, count);
    for (int i = 0; i < count; i++) {
        const char *name = numbered(vectoriser, variable->name, i, count > 1);
        Scalar type = stride.pattern == LINEAR && stride.is_exact ? I64 : variable->type;
        widened->copies[i] = stride.pattern == VARYING
                                 ? add_vector_variable(vectoriser, name, type)
                                 : add_variable(work->arena, vectoriser->builder.function, name, type);
        if (stride.is_symbolic)
            widened->steps[i] = add_variable(work->arena, vectoriser->builder.function,
                                             arena_format(work->arena, "%s_step", name ? name : "lane"), I64);
    }
    return widened;
}

void widen_assignment(Vectoriser *vectoriser, const Node *set)
{
    Builder *builder = &vectoriser->builder;
    const WidenedVariable *widened = widened_variable(vectoriser, set->variable);
    Stride stride = variable_stride(vectoriser, set->variable);
    int rows = rows_of(vectoriser, set->variable);
    for (int row = 0; row < rows && stride.pattern != VARYING; row++) {
        Affine value = affine_of(vectoriser, set->operands[0], row);
        build_set(builder, widened->copies[row], build_convert(builder, widened->copies[row]->type, value.base));
        if (stride.is_symbolic)
            build_set(builder, widened->steps[row], value.step);
    }
    for (int part = 0; part < rows * vectoriser->gang.vectors && stride.pattern == VARYING; part++) {
        Node *value = vector_of(vectoriser, set->operands[0], part);
        Node *mask = vectoriser->mask.vectors[part % vectoriser->gang.vectors];
        if (mask && lane_stride(vectoriser, set).pattern != UNIFORM) {
            if (set->operands[0]->name == set->variable->name)
                value->name = NULL;
            value = build_select(builder, mask, value, build_get(builder, widened->copies[part]));
        }
        build_set(builder, widened->copies[part], value);
    }
}

static Node *scalar_query(Vectoriser *vectoriser, Node *query, int row)
{
    Builder *builder = &vectoriser->builder;
    if (query->query == QUERY_GANG_SLOTS)
        return build_convert(builder, U64, build_lane_count(vectoriser, vectoriser->gang.vectors));
    if (id_dimension(query) < 0)
        return build_like(builder, query, NULL);
    return build_convert(builder, U64, derive_affine(vectoriser, query, row).base);
}

static Node *copy_scalar(Vectoriser *vectoriser, Node *node, int row)
{
    if (node->op == OP_GET)
        return build_get(&vectoriser->builder, widened_variable(vectoriser, node->variable)->copies[row]);
    if (node->op == OP_QUERY)
        return scalar_query(vectoriser, node, row);
    Node **operands = NEW_ARRAY(vectoriser->work->scratch, Node *, node->operand_count);
    for (int i = 0; i < node->operand_count; i++)
        operands[i] = scalar_of(vectoriser, node->operands[i], row);
    Node *copy = build_like(&vectoriser->builder, node, operands);
    copy->name = NULL;
    return copy;
}

static Node *widen_operation(Vectoriser *vectoriser, Node *node, int part)
{
    Builder *builder = &vectoriser->builder;
    if (node->op == OP_CALL)
        return widen_call(vectoriser, node, part);
    if (node->op == OP_RESULT)
        return build_result(builder, vector_of(vectoriser, node->operands[0], part), node->index);
    Node **operands = NEW_ARRAY(vectoriser->work->scratch, Node *, node->operand_count);
    for (int i = 0; i < node->operand_count; i++)
        operands[i] = vector_of(vectoriser, node->operands[i], part);
    if (node->op == OP_OFFSET) {
        Node *scale = build_splat(vectoriser, build_integer(builder, U64, node->scale));
        return build_binary(builder, OP_ADD, operands[0],
                            build_binary(builder, OP_MUL, build_convert(builder, U64, operands[1]), scale));
    }
    return build_node(builder, node->op, lane_type(node->type), node->operand_count, operands);
}

static Affine read_affine(Vectoriser *vectoriser, const Node *get, int row)
{
    Builder *builder = &vectoriser->builder;
    const WidenedVariable *widened = widened_variable(vectoriser, get->variable);
    Stride stride = lane_stride(vectoriser, get);
    return (Affine){
        build_get(builder, widened->copies[row]),
        stride.is_symbolic ? build_get(builder, widened->steps[row]) : build_integer(builder, I64, stride.step), NULL};
}

/* Both forms of a LINEAR value are built, and dead_code.c drops the one that nothing needs. */
static void widen_row(Vectoriser *vectoriser, Node *node, Widened *value, int row)
{
    Stride stride = lane_stride(vectoriser, node);
    bool is_leaf = node->operand_count == 0;
    bool truncates = node->op == OP_CONVERT && scalar_bytes(node->type) < scalar_bytes(node->operands[0]->type);
    bool is_ramp = stride.pattern == LINEAR && !stride.is_guarded && (is_leaf || truncates);
    if (stride.pattern == LINEAR) {
        value->rows[row] =
            node->op == OP_GET ? read_affine(vectoriser, node, row) : derive_affine(vectoriser, node, row);
        name_part(vectoriser, value->rows[row].base, node, row);
    }
    for (int vector = 0; vector < vectoriser->gang.vectors; vector++) {
        int part = row * vectoriser->gang.vectors + vector;
        if (is_ramp)
            value->parts[part] = build_ramp(vectoriser, value->rows[row], node->type, vector);
        else if (node->op == OP_GET)
            value->parts[part] =
                build_get(&vectoriser->builder, widened_variable(vectoriser, node->variable)->copies[part]);
        else
            value->parts[part] = widen_operation(vectoriser, node, part);
        name_part(vectoriser, value->parts[part], node, part);
    }
}

void widen_value(Vectoriser *vectoriser, Node *node)
{
    Widened *value = start_value(vectoriser, node);
    for (int row = 0; row < vectoriser->gang.rows && is_own_row(vectoriser, node, row); row++) {
        if (lane_stride(vectoriser, node).pattern != UNIFORM) {
            widen_row(vectoriser, node, value, row);
            continue;
        }
        value->rows[row].base = copy_scalar(vectoriser, node, row);
        name_part(vectoriser, value->rows[row].base, node, row);
    }
}
