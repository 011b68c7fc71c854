#include "launch/binder.h"

#include <stdlib.h>
#include <string.h>

const Statement *statement_for(Binder *binder, StatementKind kind, const char *name)
{
    return find_statement(binder->session, binder->launch->description, binder->launch->section, kind, name);
}

int find_parameter(const ocl2c_kernel *kernel, const char *name)
{
    for (size_t i = 0; i < kernel->parameter_count; i++)
        if (strcmp(kernel->parameters[i].name, name) == 0)
            return (int)i;
    return -1;
}

void enter_name(Binder *binder, Place place)
{
    if (++binder->depth > MAX_NESTING)
        stop_at(binder->session, place, "this refers to itself, or nests more than %d deep", MAX_NESTING);
}

static Number evaluate_constant(Binder *binder, Place place, const Expression *expression)
{
    Cursor cursor = {.session = binder->session, .place = place};
    return evaluate(resolve(binder, place, expression), &cursor);
}

static void remember(Binder *binder, const char *name, Number number)
{
    Arena *arena = &binder->session->arena;
    table_put(arena, &binder->numbers, name, memcpy(NEW(arena, Number), &number, sizeof number));
}

static Number value_of(Binder *binder, Place place, const char *name)
{
    const Number *known = table_get(&binder->numbers, name);
    if (known)
        return *known;
    const Statement *statement = statement_for(binder, STATEMENT_VALUE, name);
    if (!statement)
        stop_at(binder->session, place, "'%s' has no value; give it one, as in '%s = 1000'", name, name);
    const int index = find_parameter(binder->launch->kernel, name);
    if (statement->path && index >= 0) {
        const Array *array = &bind_argument(binder, index)->array;
        if (array->element.components.count == 1 && array->bytes == array->element.bytes)
            return load_number(array->element.components.items[0].scalar, array->data);
    }
    if (statement->shape.count || statement->values.count != 1)
        stop_at(binder->session, place, "'%s' is not a single number; size(%s) counts a buffer's elements", name, name);
    const Number number = evaluate_constant(binder, statement->place, statement->values.items[0]);
    remember(binder, name, number);
    return number;
}

static Number size_of(Binder *binder, Place place, const Expression *expression)
{
    const int index = find_parameter(binder->launch->kernel, expression->name);
    if (index < 0)
        stop_at(binder->session, place, "size() takes one of the kernel's arguments, and '%s' is none",
                expression->name);
    const Argument *argument = bind_argument(binder, index);
    const Array *array = argument->same_as ? &argument->same_as->array : &argument->array;
    if (!expression->operands[0])
        return integer_number(array->bytes ? array->bytes / array->element.bytes : 0);
    const size_t axis = evaluate_size(binder, place, expression->operands[0]);
    if (axis >= (size_t)array->rank)
        stop_at(binder->session, place, "'%s' has %d axes, counted from 0", expression->name, array->rank);
    return integer_number(array->shape[axis]);
}

Expression *resolve(Binder *binder, Place place, const Expression *expression)
{
    enter_name(binder, place);
    Expression *copy = NEW(&binder->session->arena, Expression);
    *copy = *expression;
    if (expression->name) {
        const bool is_size = expression->operation == OPERATION_SIZE;
        copy->number = is_size ? size_of(binder, place, expression) : value_of(binder, place, expression->name);
        copy->operation = OPERATION_NUMBER;
    } else {
        for (int i = 0; i < 2 && expression->operands[i]; i++)
            copy->operands[i] = resolve(binder, place, expression->operands[i]);
    }
    binder->depth--;
    return copy;
}

size_t evaluate_size(Binder *binder, Place place, const Expression *expression)
{
    const Number number = evaluate_constant(binder, place, expression);
    size_t size = 0;
    if (!store_number((Scalar){'u', sizeof size}, number, (unsigned char *)&size))
        stop_at(binder->session, place, "a size must be whole and not negative, and this is %.15g", number.real);
    return size;
}

const ocl2c_kernel *kernel_of(Session *session, const Description *description, const Section *section,
                              const ocl2c_module *module)
{
    const Statement *statement = find_statement(session, description, section, STATEMENT_KERNEL, "");
    const char *name = statement ? statement->word : section->name, *names = NULL;
    for (size_t i = 0; name && i < module->kernel_count; i++)
        if (strcmp(module->kernels[i]->name, name) == 0)
            return module->kernels[i];
    if (!statement && module->kernel_count == 1)
        return module->kernels[0];
    for (size_t i = 0; i < module->kernel_count; i++)
        names = add_to_prose(session, names, module->kernels[i]->name);
    if (statement)
        stop_at(session, statement->place, "%s has no kernel '%s'; it has: %s", description->source, name,
                names ? names : "none");
    stop_at(session, section->place, "say which kernel to run with 'kernel NAME'; %s has: %s", description->source,
            names ? names : "none");
}

static void enter_parameters(Session *session, Table *names, const ocl2c_kernel *kernel)
{
    for (size_t i = 0; i < kernel->parameter_count; i++)
        table_put(&session->arena, names, kernel->parameters[i].name, (void *)kernel);
}

static void check_section(Session *session, const Description *description, const Section *section,
                          const Table *arguments, const ocl2c_kernel *kernel)
{
    for (int i = 0; i < section->statements.count; i++) {
        const Statement *statement = section->statements.items[i];
        const bool may_be_parameter = statement->kind == STATEMENT_VALUE && !statement->shape.count;
        if (statement->kind == STATEMENT_SKIP || !statement->name[0] || table_get(arguments, statement->name) ||
            (may_be_parameter && table_get(&description->mentioned, statement->name)))
            continue;
        const char *names = NULL;
        for (size_t j = 0; j < kernel->parameter_count; j++)
            names = add_to_prose(session, names, kernel->parameters[j].name);
        stop_at(session, statement->place, "'%s' is not an argument%s; %s takes: %s", statement->name,
                may_be_parameter ? ", and no expression uses it" : "", kernel->name, names ? names : "nothing");
    }
}

void check_names(Session *session, const Description *description, const ocl2c_module *module)
{
    Table all = {0};
    const ocl2c_kernel *kernel = NULL;
    for (int i = 0; i < description->launches.count; i++) {
        Table own = {0};
        kernel = kernel_of(session, description, description->launches.items[i], module);
        enter_parameters(session, &own, kernel);
        enter_parameters(session, &all, kernel);
        check_section(session, description, description->launches.items[i], &own, kernel);
    }
    check_section(session, description, &description->shared, &all, kernel);
    check_section(session, description, &description->command_line, &all, kernel);
}

static void bind_sizes(Binder *binder, StatementKind kind, size_t sizes[3])
{
    const Statement *statement = statement_for(binder, kind, "");
    if (!statement)
        return;
    ocl2c_range *range = &binder->launch->range;
    if (kind == STATEMENT_GLOBAL)
        range->dimensions = (unsigned)statement->values.count;
    if (statement->values.count > 3)
        stop_at(binder->session, statement->place, "a range has at most three dimensions");
    if (statement->values.count != (int)range->dimensions)
        stop_at(binder->session, statement->place, "this has %d dimensions, and 'global' has %u",
                statement->values.count, range->dimensions);
    for (int i = 0; i < 3; i++) {
        const bool is_given = i < statement->values.count;
        sizes[i] =
            is_given ? evaluate_size(binder, statement->place, statement->values.items[i]) : kind != STATEMENT_OFFSET;
        if (!sizes[i] && kind != STATEMENT_OFFSET)
            stop_at(binder->session, statement->place, "the size in dimension %d is zero", i);
    }
}

static void bind_range(Binder *binder)
{
    Launch *launch = binder->launch;
    bind_sizes(binder, STATEMENT_GLOBAL, launch->range.global);
    if (!launch->range.dimensions)
        stop_at(binder->session, launch->section->place, "the launch has no range; give one, as in 'global 1024'");
    memcpy(launch->range.local, launch->kernel->required_size, sizeof launch->range.local);
    bind_sizes(binder, STATEMENT_LOCAL, launch->range.local);
    bind_sizes(binder, STATEMENT_OFFSET, launch->range.offset);
}

static void bind_checks(Binder *binder, Argument *argument)
{
    const char *name = argument->parameter->name;
    const Statement *own = statement_for(binder, STATEMENT_TOLERANCE, name);
    const Statement *tolerance = own ? own : statement_for(binder, STATEMENT_TOLERANCE, "");
    if (tolerance)
        argument->tolerance = tolerance->tolerance;
    argument->tolerance.covers_integers = own != NULL;
    const Statement *expectation = statement_for(binder, STATEMENT_EXPECT, name);
    if (expectation && !argument->is_written)
        stop_at(binder->session, expectation->place, "'%s' is not a result: %s", name,
                argument->same_as ? "it is another name for a buffer" : "the kernel never writes it");
    if (expectation)
        bind_expectation(binder, argument, expectation);
}

static Binder new_binder(Session *session, const Description *description, const Section *section,
                         const ocl2c_module *module)
{
    Launch *launch = NEW(&session->arena, Launch);
    const ocl2c_kernel *kernel = kernel_of(session, description, section, module);
    *launch = (Launch){.description = description,
                       .section = section,
                       .name = section->name ? section->name : kernel->name,
                       .kernel = kernel,
                       .argument_count = (int)kernel->parameter_count,
                       .arguments = NEW_ARRAY(&session->arena, Argument, kernel->parameter_count)};
    return (Binder){session, launch, .is_bound = NEW_ARRAY(&session->arena, bool, kernel->parameter_count)};
}

Launch *bind_launch(Session *session, const Description *description, const Section *section,
                    const ocl2c_module *module, Setting setting)
{
    Binder binder = new_binder(session, description, section, module);
    if (setting.name)
        remember(&binder, setting.name, integer_number(setting.value));
    bind_range(&binder);
    for (int i = 0; i < binder.launch->argument_count; i++)
        bind_argument(&binder, i);
    for (int i = 0; i < binder.launch->argument_count; i++)
        bind_checks(&binder, &binder.launch->arguments[i]);
    return binder.launch;
}

/* Up to the parameter's own value. Small ones are most likely the side of a grid, and get smaller steps. */
static SizeList default_sweep(Binder *binder, const Statement *sweep)
{
    enum { STEPS = 5, LEAST = 16, LARGEST_SIDE = 4096 };
    const Expression name = {.operation = OPERATION_NAME, .name = sweep->word};
    const size_t last = evaluate_size(binder, sweep->place, &name);
    const int bits = last > LARGEST_SIDE ? 2 : 1;
    SizeList values = {0};
    for (int shift = STEPS * bits; shift >= 0; shift -= bits)
        if (last >> shift >= LEAST || shift == 0)
            APPEND(&binder->session->arena, values, last >> shift);
    return values;
}

SizeList sweep_values(Session *session, const Description *description, const Section *section,
                      const ocl2c_module *module, const Statement *sweep)
{
    Binder binder = new_binder(session, description, section, module);
    if (!table_get(&description->mentioned, sweep->word) && find_parameter(binder.launch->kernel, sweep->word) < 0)
        stop_at(session, sweep->place, "nothing in the launch depends on '%s'", sweep->word);
    if (!sweep->values.count)
        return default_sweep(&binder, sweep);
    SizeList values = {0};
    for (int i = 0; i < sweep->values.count; i++) {
        const size_t value = evaluate_size(&binder, sweep->place, sweep->values.items[i]);
        if (value <= (i ? values.items[values.count - 1] : 0))
            stop_at(session, sweep->place, "a sweep's values must be positive and rise");
        while (i && sweep->is_span && values.items[values.count - 1] < value / 5)
            APPEND(&session->arena, values, 4 * values.items[values.count - 1]);
        APPEND(&session->arena, values, value);
    }
    return values;
}

const char *reason_to_skip(const Launch *launch, const char *device)
{
    const Description *description = launch->description;
    const Section *const sections[] = {&description->command_line, launch->section, &description->shared};
    for (int i = 0; i < COUNT_OF(sections); i++) {
        for (int j = 0; j < sections[i]->statements.count; j++) {
            const Statement *statement = sections[i]->statements.items[j];
            if (statement->kind == STATEMENT_SKIP && starts_with(device, statement->name))
                return statement->word;
        }
    }
    return NULL;
}

unsigned char **expected_results(Session *session, const Launch *launch)
{
    unsigned char **expected = NEW_ARRAY(&session->arena, unsigned char *, launch->argument_count);
    bool has_any = false;
    for (int i = 0; i < launch->argument_count; i++)
        has_any |= (expected[i] = launch->arguments[i].expected) != NULL;
    return has_any ? expected : NULL;
}

size_t count_work_items(const Launch *launch)
{
    return launch->range.global[0] * launch->range.global[1] * launch->range.global[2];
}
