#include "passes/facts.h"

#include "ir/constant.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <ocl2c/formats.h>
#include <ocl2c/kernel.h>
#include <stdlib.h>
#include <string.h>

typedef struct Named {
    const char *name;
    uint64_t bits;
} Named;

#define ORDER(name, channels) {#name, OCL2C_FORMAT_BITS(OCL2C_##name, 0)},
#define TYPE(name, kind, bytes, is_fraction) {#name, OCL2C_FORMAT_BITS(0, OCL2C_##name)},
static const Named orders[] = {OCL2C_CHANNEL_ORDERS(ORDER){0}}, channel_types[] = {OCL2C_CHANNEL_TYPES(TYPE){0}};
static const Named address_modes[] = {{"NONE", OCL2C_ADDRESS_NONE},
                                      {"CLAMP_TO_EDGE", OCL2C_ADDRESS_CLAMP_TO_EDGE},
                                      {"CLAMP", OCL2C_ADDRESS_CLAMP},
                                      {"REPEAT", OCL2C_ADDRESS_REPEAT},
                                      {"MIRRORED_REPEAT", OCL2C_ADDRESS_MIRRORED_REPEAT},
                                      {0}};
static const Named filters[] = {{"NEAREST", OCL2C_FILTER_NEAREST}, {"LINEAR", OCL2C_FILTER_LINEAR}, {0}};
static const Named coordinates[] = {{"NORMALIZED_COORDS", OCL2C_NORMALIZED_COORDS}, {0}};

/* Takes one of the names, and the comma after it, from the start of `*text`. */
static bool take_name(const char **text, const Named *names, uint64_t *bits)
{
    size_t length = strcspn(*text, ",");
    for (; names->name; names++) {
        if (strlen(names->name) == length && strncmp(names->name, *text, length) == 0) {
            *bits |= names->bits;
            *text += length + ((*text)[length] == ',');
            return true;
        }
    }
    return false;
}

static bool parse_integer(const char *text, Scalar type, uint64_t *bits)
{
    char *end = NULL;
    errno = 0;
    *bits = is_signed(type) ? (uint64_t)strtoll(text, &end, 0) : strtoull(text, &end, 0);
    return !*end && !errno && wrap_bits(type, *bits) == *bits && (is_signed(type) || *text != '-');
}

static bool parse_value(const char *text, const Type *type, uint64_t *bits)
{
    if (type->kind == TYPE_IMAGE)
        return take_name(&text, orders, bits) && take_name(&text, channel_types, bits) && !*text;
    if (type->kind == TYPE_SAMPLER && take_name(&text, address_modes, bits))
        return take_name(&text, filters, bits) && (!*text || take_name(&text, coordinates, bits)) && !*text;
    if (!is_float(type->scalar) && !type->is_half)
        return parse_integer(text, type->scalar, bits);
    char *end = NULL;
    double number = type->scalar == F32 ? strtof(text, &end) : strtod(text, &end);
    *bits = type->is_half ? half_bits(number) : float_bits(type->scalar, number);
    return !*end && !isnan(number);
}

static void add_argument_fact(Compilation *compilation, Function *kernel, int index, NamedValue given)
{
    const KernelParameter *parameter = &kernel->signature.items[index];
    const Type *type = parameter->type;
    if (type->kind != TYPE_SCALAR && type->kind != TYPE_IMAGE && type->kind != TYPE_SAMPLER)
        fail(compilation, parameter->location, "--argument fixes only a scalar, an image or a sampler; not '%s'",
             given.name);
    ArgumentFact fact = {index, 0, arena_format(&compilation->arena, "--argument=%s=%s", given.name, given.value)};
    if (!parse_value(given.value, type, &fact.bits))
        fail(compilation, parameter->location, "in %s, the value must be %s", fact.option,
             type->kind == TYPE_IMAGE     ? "a format, such as RGBA,UNORM_INT8"
             : type->kind == TYPE_SAMPLER ? "a sampler, such as CLAMP,LINEAR or REPEAT,NEAREST,NORMALIZED_COORDS"
                                          : arena_format(&compilation->arena, "a number that fits %s", type->name));
    APPEND(&compilation->arena, kernel->facts.arguments, fact);
}

static void add_sizes(Compilation *compilation, Function *kernel)
{
    const LaunchFacts *launch = &compilation->options.launch;
    kernel->facts.assumptions = launch->holds;
    memcpy(kernel->facts.global_size, launch->global_size, sizeof launch->global_size);
    if (!launch->local_size[0])
        return;
    if (kernel->required_size[0] && memcmp(kernel->required_size, launch->local_size, sizeof launch->local_size) != 0)
        fail(compilation, kernel->location, "--local-size differs from the reqd_work_group_size of '%s'", kernel->name);
    memcpy(kernel->facts.local_size, launch->local_size, sizeof launch->local_size);
}

void distribute_facts(Module *module)
{
    Compilation *compilation = module->compilation;
    const LaunchFacts *launch = &compilation->options.launch;
    bool *is_used = NEW_ARRAY(&compilation->arena, bool, launch->arguments.count);
    for (int i = 0; i < module->functions.count; i++) {
        Function *kernel = module->functions.items[i];
        if (!kernel->is_kernel)
            continue;
        add_sizes(compilation, kernel);
        for (int k = 0; k < launch->arguments.count; k++) {
            for (int index = 0; index < kernel->signature.count; index++) {
                if (strcmp(kernel->signature.items[index].name, launch->arguments.items[k].name) == 0) {
                    add_argument_fact(compilation, kernel, index, launch->arguments.items[k]);
                    is_used[k] = true;
                }
            }
        }
    }
    for (int k = 0; k < launch->arguments.count; k++)
        if (!is_used[k])
            fail(compilation, (Location){.file = compilation->options.input}, "no kernel has a parameter '%s'",
                 launch->arguments.items[k].name);
}

static const char *size_text(Arena *arena, uint64_t size)
{
    return size ? arena_format(arena, "%" PRIu64, size) : "any";
}

static const char *with_sizes(Arena *arena, const char *text, const char *option, const uint64_t size[3])
{
    if (!size[0] && !size[1] && !size[2])
        return text;
    return arena_format(arena, "%s %s=%s,%s,%s", text, option, size_text(arena, size[0]), size_text(arena, size[1]),
                        size_text(arena, size[2]));
}

void explain_facts(Compilation *compilation, const Function *kernel)
{
    Arena *arena = &compilation->arena;
    const KernelFacts *facts = &kernel->facts;
    const char *text = with_sizes(arena, "", "--local-size", facts->local_size), *joint = " --assume=";
    text = with_sizes(arena, text, "--global-size", facts->global_size);
    for (int i = 0; i < facts->arguments.count; i++)
        text = arena_format(arena, "%s %s", text, facts->arguments.items[i].option);
#define ADD(flag, option) \
    if (facts->assumptions & OCL2C_ASSUMES_##flag) { \
        text = arena_format(arena, "%s%s%s", text, joint, option); \
        joint = ","; \
    }
    ASSUMPTIONS(ADD)
    if (*text)
        remark(compilation, kernel->location, "'%s' is translated for%s", kernel->name, text);
}
