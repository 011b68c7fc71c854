#include "facts.h"

#include "options.h"

#include <inttypes.h>
#include <ocl2c/formats.h>
#include <string.h>

enum {
    NARROW_SIZE = 16, /* the size of a wider range would buy little, and differs from run to run */
    FEWEST_FOR_LANES = 4,
    SHORT_ROW = 64,
    LONG_ROW = 256, /* if it is a multiple of SHORT_ROW / 2; else from four times this on */
    MANY_ITEMS = 4096,
    ALL_ASSUMPTIONS =
        OCL2C_ASSUMES_SMALL_IDS | OCL2C_ASSUMES_DISJOINT | OCL2C_ASSUMES_FEW_GROUPS | OCL2C_ASSUMES_SMALL_BUFFERS,
};

static size_t size_in(const ocl2c_range *range, const size_t size[3], unsigned dimension)
{
    return dimension < range->dimensions ? size[dimension] : 1;
}

static bool has_whole_groups(const LaunchView *launch)
{
    size_t items = 1;
    for (unsigned d = 0; d < 3; d++) {
        const size_t local = size_in(launch->range, launch->range->local, d),
                     required = launch->kernel->required_size[d];
        if (!local || local > OCL2C_MAX_GROUP_ITEMS || size_in(launch->range, launch->range->global, d) % local ||
            (required && local != required))
            return false;
        items *= local;
    }
    return items <= OCL2C_MAX_GROUP_ITEMS;
}

static const char *sizes_option(Task *task, const char *option, const ocl2c_range *range, const size_t size[3],
                                size_t limit)
{
    for (unsigned d = 0; d < 3; d++) {
        const size_t known = size_in(range, size, d);
        const char *word = known && known < limit ? arena_format(&task->arena, "%zu", known) : "any";
        option = arena_format(&task->arena, "%s%c%s", option, d ? ',' : '=', word);
    }
    return option;
}

static unsigned likely_assumptions(const LaunchView *launch)
{
    const ReflectedKernel *reflected = launch->kernel;
    ocl2c_kernel kernel = {.parameter_count = reflected->parameter_count, .parameters = reflected->descriptors};
    memcpy(kernel.required_size, reflected->required_size, sizeof kernel.required_size);
    return ocl2c_sure_assumptions(&kernel, launch->range, launch->arguments, ALL_ASSUMPTIONS);
}

static const char *assume_option(Task *task, unsigned holds)
{
    return arena_format(&task->arena, "--assume=nothing%s%s%s%s", holds & OCL2C_ASSUMES_SMALL_IDS ? ",small-ids" : "",
                        holds & OCL2C_ASSUMES_FEW_GROUPS ? ",few-groups" : "",
                        holds & OCL2C_ASSUMES_DISJOINT ? ",disjoint" : "",
                        holds & OCL2C_ASSUMES_SMALL_BUFFERS ? ",small-buffers" : "");
}

/* NULL for a format that the runtime will refuse. */
static const char *format_name(Task *task, const ocl2c_image *image)
{
#define IF_ORDER(name, channels) image->order == OCL2C_##name ? #name:
#define IF_TYPE(name, kind, bytes, is_fraction) image->type == OCL2C_##name ? #name:
    const char *order = OCL2C_CHANNEL_ORDERS(IF_ORDER) NULL, *type = OCL2C_CHANNEL_TYPES(IF_TYPE) NULL;
    return order && type ? arena_format(&task->arena, "%s,%s", order, type) : NULL;
}

/* A stride of 1 makes accesses contiguous. Other values differ from run to run, and each would cost a build. */
static const char *value_to_offer(Task *task, const ocl2c_parameter *parameter, const ocl2c_argument *argument,
                                  Doubts doubts)
{
    if (parameter->kind == OCL2C_PARAMETER_IMAGE && !(doubts & DOUBTS_FORMATS))
        return format_name(task, argument->data);
    if (parameter->kind == OCL2C_PARAMETER_SAMPLER && !(doubts & DOUBTS_FORMATS))
        return arena_format(&task->arena, "%" PRIu64, ocl2c_argument_bits(parameter, argument));
    const bool is_integer = parameter->kind == OCL2C_PARAMETER_VALUE && parameter->bytes == parameter->element_bytes &&
                            parameter->element_kind != 'f';
    return is_integer && !(doubts & DOUBTS_SCALARS) && ocl2c_argument_bits(parameter, argument) == 1 ? "1" : NULL;
}

static bool has_own_name(const ReflectedKernel *kernel, size_t index)
{
    for (size_t i = 0; i < kernel->parameter_count; i++)
        if (i != index && strcmp(kernel->parameters[i].name, kernel->parameters[index].name) == 0)
            return false;
    return true;
}

static int register_bytes(void)
{
#ifdef __x86_64__
    return __builtin_cpu_supports("avx512bw") ? 64 : __builtin_cpu_supports("avx2") ? 32 : 16;
#else
    return 16;
#endif
}

unsigned long_dimensions(const ocl2c_range *range, Doubts doubts)
{
    unsigned dimensions = 0;
    for (unsigned d = 0; d < 3 && !(doubts & DOUBTS_GLOBAL_SIZE); d++) {
        const size_t size = size_in(range, range->global, d);
        dimensions |= (unsigned)(size >= (size % (SHORT_ROW / 2) ? 4 * LONG_ROW : LONG_ROW)) << d;
    }
    return dimensions;
}

static bool has_many_short_rows(const ocl2c_range *range, unsigned dimensions)
{
    size_t items = 1;
    bool is_short = false;
    for (unsigned d = 0; d < 3 && dimensions; d++) {
        items *= size_in(range, range->global, d);
        is_short |= dimensions >> d & 1 && size_in(range, range->global, d) < SHORT_ROW;
    }
    return is_short && items >= MANY_ITEMS;
}

bool is_too_narrow(const ocl2c_kernel *code, unsigned long_dimensions, const ocl2c_range *range)
{
    const ocl2c_version *version = code->versions;
    const ocl2c_facts *facts = code->flags & OCL2C_KERNEL_HAS_FACTS ? code->facts : &(ocl2c_facts){0};
    const bool by_groups = code->flags & OCL2C_KERNEL_SEES_GROUPS && range->local[0];
    for (unsigned d = 0; d < 3 && !version->cost; d++) { /* only a long loop makes empty lanes dear */
        const bool is_known = facts->global_size[d] || (by_groups && code->required_size[d]);
        const size_t size = size_in(range, by_groups ? range->local : range->global, d);
        if (!is_known && version->gang[d] >= FEWEST_FOR_LANES && size < FEWEST_FOR_LANES)
            return true;
    }
    return has_many_short_rows(range, long_dimensions);
}

void add_fact_options(Task *task, const LaunchView *launch, Doubts doubts, StringList *options)
{
    Arena *arena = &task->arena;
    const ocl2c_range *range = launch->range;
    APPEND(arena, *options, "--offered");
    APPEND(arena, *options, arena_format(arena, "--register-bytes=%d", register_bytes()));
    APPEND(arena, *options, assume_option(task, likely_assumptions(launch) & ~doubts));
    if (!(doubts & DOUBTS_LOCAL_SIZE) && has_whole_groups(launch))
        APPEND(arena, *options, sizes_option(task, "--local-size", range, range->local, SIZE_MAX));
    if (!(doubts & DOUBTS_GLOBAL_SIZE))
        APPEND(arena, *options, sizes_option(task, "--global-size", range, range->global, NARROW_SIZE));
    if (long_dimensions(range, doubts))
        APPEND(arena, *options, arena_format(arena, "--long-dimensions=%u", long_dimensions(range, doubts)));
    for (size_t i = 0; i < launch->kernel->parameter_count; i++) {
        const ocl2c_parameter *parameter = &launch->kernel->descriptors[i];
        const char *value = value_to_offer(task, parameter, &launch->arguments[i], doubts);
        if (value && has_own_name(launch->kernel, i))
            APPEND(arena, *options, arena_format(arena, "--argument=%s=%s", parameter->name, value));
    }
}

bool states_facts(StringList options)
{
    return has_word_starting(options, "--local-size") || has_word_starting(options, "--global-size") ||
           has_word_starting(options, "--argument") || has_word_starting(options, "--assume");
}

bool have_same_facts(const ocl2c_kernel *a, const ocl2c_kernel *b)
{
    if (!(a->flags & b->flags & OCL2C_KERNEL_HAS_FACTS))
        return !((a->flags | b->flags) & OCL2C_KERNEL_HAS_FACTS);
    const ocl2c_facts *first = a->facts, *second = b->facts;
    bool is_same = first->assumptions == second->assumptions && first->argument_count == second->argument_count &&
                   memcmp(first->local_size, second->local_size, sizeof first->local_size) == 0 &&
                   memcmp(first->global_size, second->global_size, sizeof first->global_size) == 0;
    for (size_t i = 0; is_same && i < first->argument_count; i++)
        is_same = strcmp(first->arguments[i].option, second->arguments[i].option) == 0;
    return is_same;
}

Doubts doubts_about(const ocl2c_kernel *code, const LaunchView *launch)
{
    if (!(code->flags & OCL2C_KERNEL_HAS_FACTS))
        return 0;
    const ocl2c_facts *facts = code->facts;
    const ocl2c_range *range = launch->range;
    Doubts doubts = facts->assumptions & ~ocl2c_sure_assumptions(code, range, launch->arguments, facts->assumptions);
    for (unsigned d = 0; d < 3; d++) {
        const size_t local = facts->local_size[d], global = size_in(range, range->global, d);
        if (local && (local != size_in(range, range->local, d) || global % local))
            doubts |= DOUBTS_LOCAL_SIZE;
        if (facts->global_size[d] && facts->global_size[d] != global)
            doubts |= DOUBTS_GLOBAL_SIZE;
    }
    for (const ocl2c_argument_fact *fact = facts->arguments; fact && fact < facts->arguments + facts->argument_count;
         fact++)
        if (ocl2c_argument_bits(&code->parameters[fact->index], &launch->arguments[fact->index]) != fact->bits)
            doubts |= code->parameters[fact->index].kind == OCL2C_PARAMETER_VALUE ? DOUBTS_SCALARS : DOUBTS_FORMATS;
    return doubts;
}
