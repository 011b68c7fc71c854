/* Makes one argument's data from its statement. */
#include "files.h"
#include "launch/binder.h"

#include <string.h>

static uint64_t random_stream(Binder *binder, const char *name)
{
    const Statement *statement = statement_for(binder, STATEMENT_SEED, "");
    if (statement && statement->values.count != 1)
        stop_at(binder->session, statement->place, "a seed is one number");
    const uint64_t seed = statement ? evaluate_size(binder, statement->place, statement->values.items[0]) : 1;
    return hash_bytes(hash_bytes(EMPTY_HASH, &seed, sizeof seed), name, strlen(name));
}

static void fill(Binder *binder, const Statement *statement, const Array *array)
{
    Session *session = binder->session;
    const Layout *element = &array->element;
    const size_t elements = array->bytes / element->bytes, components = elements * (size_t)element->components.count;
    const int count = statement->values.count;
    if (components % (size_t)count != 0)
        stop_at(session, statement->place, "'%s' has %zu component%s, which %d values do not fill evenly",
                statement->name, components, plural(components), count);
    Expression **values = NEW_ARRAY(&session->arena, Expression *, count);
    for (int i = 0; i < count; i++)
        values[i] = resolve(binder, statement->place, statement->values.items[i]);

    Cursor cursor = {session, statement->place, .random_state = random_stream(binder, statement->name)};
    for (int next = 0; cursor.index < elements; cursor.index++) {
        for (int i = 0; i < element->components.count; i++, next = next + 1 == count ? 0 : next + 1) {
            const Component *component = &element->components.items[i];
            cursor.scalar = component->scalar;
            const Number number = evaluate(values[next], &cursor);
            if (!store_number(cursor.scalar, number, array->data + cursor.index * element->bytes + component->offset))
                stop_at(session, statement->place, "'%s' holds %s, which cannot be %.17g", statement->name,
                        opencl_name(cursor.scalar), number.real);
        }
    }
}

static Layout element_of(Session *session, const ocl2c_parameter *parameter, const Statement *statement)
{
    const Layout *type = statement->type;
    if ((parameter->kind == OCL2C_PARAMETER_IMAGE) != (type && type->order))
        stop_at(session, statement->place, "an image, and only an image, needs a format: 'as CL_RGBA CL_FLOAT'");
    if (!type)
        return parameter_layout(session, parameter);
    const bool is_untyped = parameter->kind != OCL2C_PARAMETER_VALUE && parameter->bytes <= 1;
    if (!type->order && !is_untyped && type->bytes != parameter->bytes)
        stop_at(session, statement->place, "the type after 'as' has %zu bytes, and %s has %zu", type->bytes,
                parameter->type, parameter->bytes);
    return *type;
}

static void check_file_type(Session *session, const Statement *statement, const Array *file, const Layout *element)
{
    const bool is_structured = file->dtype[0] == '[' || file->element.is_opaque;
    const Scalar found = file->element.components.items[0].scalar, wanted = element->components.items[0].scalar;
    if (!is_structured && is_same_scalar(found, (Scalar){'u', 1}))
        return;
    const bool is_typed = !element->is_opaque && is_plain(element);
    if (is_typed && !file->element.is_opaque && !(is_plain(&file->element) && is_same_scalar(found, wanted)))
        stop_at(session, statement->place, "%s holds %s, but '%s' takes %s; save it with astype(np.%s)",
                statement->path, is_structured ? "structs" : numpy_name(session, found), statement->name,
                opencl_name(wanted), numpy_name(session, wanted));
    if (is_structured && element->bytes > 1 && file->element.bytes != element->bytes)
        stop_at(session, statement->place,
                "%s holds structs of %zu bytes, but '%s' takes %zu; a dtype made with align=True pads as C does",
                statement->path, file->element.bytes, statement->name, element->bytes);
    const bool is_padded = element->components.count == 3 && element->bytes == 4 * (size_t)wanted.bytes;
    if (!is_structured && is_typed && is_padded && file->rank > 1 && file->shape[file->rank - 1] == 3)
        stop_at(session, statement->place, "%s has rows of 3, but a %s3 takes the room of 4; add a fourth column",
                statement->path, opencl_name(wanted));
}

static Array load_array(Session *session, const Statement *statement, Layout element)
{
    Array array = parse_npy(session, statement->path, read_file(session, statement->place, statement->path));
    check_file_type(session, statement, &array, &element);
    if (array.bytes % element.bytes != 0)
        stop_at(session, statement->place, "%s has %zu bytes of data, which is no whole number of %zu-byte elements",
                statement->path, array.bytes, element.bytes);
    /* The file knows the fields of a struct, or what a void pointer points to, where the signature does not. */
    if (element.is_opaque && element.bytes % array.element.bytes == 0) {
        Scanner scanner = {session, statement->place, "", 0};
        const size_t count = element.bytes / array.element.bytes;
        element = (Layout){0};
        append_layout(&scanner, &element, &array.element, count);
    } else if (element.is_opaque && element.bytes == 1) {
        element = array.element;
    }
    array.element = element;
    return array;
}

static Array shape_array(Binder *binder, const Statement *statement, Layout element)
{
    Array array = {.bytes = element.bytes, .element = element, .rank = statement->shape.count};
    if (array.rank >= MAX_RANK)
        stop_at(binder->session, statement->place, "a buffer must have under %d axes", MAX_RANK);
    for (int axis = 0; axis < array.rank; axis++) {
        array.shape[axis] = evaluate_size(binder, statement->place, statement->shape.items[axis]);
        if (__builtin_mul_overflow(array.bytes, array.shape[axis], &array.bytes))
            stop_at(binder->session, statement->place, "the shape is too large");
    }
    choose_dtype(binder->session, &array);
    return array;
}

int image_rank(const ocl2c_parameter *parameter)
{
    const char *type = parameter->type;
    return (strstr(type, "image1d") ? 1 : strstr(type, "image2d") ? 2 : 3) + (strstr(type, "_array") != NULL);
}

static ocl2c_image image_of(Session *session, const Statement *statement, const Argument *argument)
{
    const Array *array = &argument->array;
    const int rank = image_rank(argument->parameter);
    size_t pixels = 1;
    for (int axis = 0; axis < rank && axis < array->rank; axis++)
        pixels *= array->shape[axis];
    if (array->rank < rank || statement->shape.count > rank || pixels * array->element.bytes != array->bytes ||
        pixels > INT32_MAX)
        stop_at(session, statement->place, "an %s has %d extents and under 2^31 pixels; a file then has its channels",
                argument->parameter->type, rank);
    const bool has_rows = !strstr(argument->parameter->type, "image1d");
    return (ocl2c_image){.width = (int32_t)array->shape[rank - 1],
                         .height = has_rows ? (int32_t)array->shape[rank - 2] : 1,
                         .depth = rank > 1 + has_rows ? (int32_t)array->shape[0] : 1,
                         .order = array->element.order,
                         .type = array->element.channel_type};
}

bool is_memory(const ocl2c_parameter *parameter)
{
    return parameter->kind == OCL2C_PARAMETER_BUFFER || parameter->kind == OCL2C_PARAMETER_IMAGE;
}

void restore_input(const Argument *argument, unsigned char *copy)
{
    if (argument->is_read && argument->is_written)
        memcpy(copy, argument->array.data, argument->array.bytes);
}

static void check_form(Session *session, const ocl2c_parameter *parameter, const Statement *statement)
{
    const char *name = parameter->name;
    if (statement->is_null && parameter->kind != OCL2C_PARAMETER_BUFFER)
        stop_at(session, statement->place, "only a global or constant pointer can be null");
    if (parameter->kind == OCL2C_PARAMETER_LOCAL) {
        if (!statement->shape.count || statement->values.count)
            stop_at(session, statement->place, "'%s' is local memory, which has only a size: '%s[64]'", name, name);
    } else if (is_memory(parameter)) {
        if (!statement->shape.count && statement->values.count)
            stop_at(session, statement->place, "'%s' is an array and needs a size, as in '%s[n] = ...'", name, name);
    } else if (statement->shape.count) {
        stop_at(session, statement->place, "'%s' is one %s, passed by value, and has no size", name, parameter->type);
    }
}

static Argument *aliased_argument(Binder *binder, const ocl2c_parameter *parameter, const Statement *statement)
{
    if (parameter->kind != OCL2C_PARAMETER_BUFFER || statement->shape.count || statement->values.count != 1 ||
        statement->values.items[0]->operation != OPERATION_NAME)
        return NULL;
    const ocl2c_kernel *kernel = binder->launch->kernel;
    const int index = find_parameter(kernel, statement->values.items[0]->name);
    if (index < 0 || kernel->parameters[index].kind != OCL2C_PARAMETER_BUFFER)
        return NULL;
    Argument *other = bind_argument(binder, index);
    return other->same_as ? (Argument *)other->same_as : other;
}

static bool is_zero(const Statement *statement)
{
    const Expression *value = statement->values.items[0];
    return statement->values.count == 1 && value->operation == OPERATION_NUMBER && value->number.real == 0;
}

static void make_data(Binder *binder, Argument *argument, const Statement *statement)
{
    Session *session = binder->session;
    const ocl2c_parameter *parameter = argument->parameter;
    const Layout element = element_of(session, parameter, statement);
    Array *array = &argument->array;
    *array = statement->path ? load_array(session, statement, element) : shape_array(binder, statement, element);
    if (!array->bytes)
        stop_at(session, statement->place, "'%s' is empty, which OpenCL does not allow", parameter->name);
    if (parameter->kind == OCL2C_PARAMETER_LOCAL)
        return;
    if (!is_memory(parameter) && array->bytes != element.bytes)
        stop_at(session, statement->place, "'%s' is one %s of %zu bytes, but %s has %zu", parameter->name,
                parameter->type, element.bytes, statement->path, array->bytes);
    if (parameter->kind == OCL2C_PARAMETER_IMAGE)
        argument->image = image_of(session, statement, argument);
    if (statement->path)
        return;
    array->data = allocate_data(session, array->bytes, PRIVATE_DATA);
    const Number *swept = is_memory(parameter) ? NULL : table_get(&binder->numbers, parameter->name);
    if (swept && element.components.count == 1 && store_number(element.components.items[0].scalar, *swept, array->data))
        return;
    if (swept && element.components.count == 1)
        stop_at(session, statement->place, "'%s' holds %s, which cannot be %.17g", parameter->name, parameter->type,
                swept->real);
    if (!statement->values.count || is_zero(statement))
        return;
    if (element.is_opaque && parameter->bytes)
        stop_at(session, statement->place, "say what fields %s has, as in 'as {float, int}'", parameter->type);
    fill(binder, statement, array);
}

Argument *bind_argument(Binder *binder, int index)
{
    const Launch *launch = binder->launch;
    Argument *argument = &launch->arguments[index];
    if (binder->is_bound[index])
        return argument;
    const ocl2c_parameter *parameter = argument->parameter = &launch->kernel->parameters[index];
    const Statement *statement = statement_for(binder, STATEMENT_VALUE, parameter->name);
    if (!statement)
        stop_at(binder->session, launch->section->place, "%s takes '%s' (%s%s), and the launch does not give it",
                launch->kernel->name, parameter->name, parameter->type,
                parameter->kind == OCL2C_PARAMETER_BUFFER || parameter->kind == OCL2C_PARAMETER_LOCAL ? " *" : "");
    enter_name(binder, statement->place);
    Argument *owner = aliased_argument(binder, parameter, statement);
    argument->same_as = owner;
    if (!owner) {
        owner = argument;
        check_form(binder->session, parameter, statement);
        if (!statement->is_null)
            make_data(binder, argument, statement);
    }
    if (is_memory(parameter) && owner->array.data) {
        owner->is_read |= parameter->is_read != 0;
        owner->is_written |= parameter->is_written != 0;
    }
    binder->depth--;
    binder->is_bound[index] = true;
    return argument;
}

void bind_expectation(Binder *binder, Argument *argument, const Statement *statement)
{
    Array expected = argument->array;
    if (statement->path) {
        expected = load_array(binder->session, statement, expected.element);
        if (expected.bytes != argument->array.bytes)
            stop_at(binder->session, statement->place, "%s has %zu bytes of data, and '%s' has %zu", statement->path,
                    expected.bytes, statement->name, argument->array.bytes);
    } else {
        expected.data = allocate_data(binder->session, expected.bytes, PRIVATE_DATA);
        fill(binder, statement, &expected);
    }
    argument->expected = expected.data;
}
