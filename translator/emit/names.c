/* Names for values, types and the SIMD vocabulary, close to the source's and clashing with nothing. */
#include "emit/writer.h"

#include "emit/text.h"

#include <ctype.h>
#include <string.h>

typedef struct Claim {
    bool is_taken;
    int next_suffix;
} Claim;

enum { FEW_SUFFIXES = 30 };

static bool is_vocabulary(const char *name)
{
    return (strchr("iuf", name[0]) && (name[1] == '8' || !strncmp(name + 1, "16", 2) || !strncmp(name + 1, "32", 2) ||
                                       !strncmp(name + 1, "64", 2))) ||
           !strncmp(name, "maskv", strlen("maskv")) || !strncmp(name, "LANES", strlen("LANES"));
}

static Claim *claim_of(Writer *writer, const char *name)
{
    Claim *claim = table_get(&writer->names, name);
    if (!claim)
        table_put(writer->arena, &writer->names, name, claim = NEW(writer->arena, Claim));
    return claim;
}

static const char *claim(Writer *writer, const char *name, bool (*is_reserved)(const char *))
{
    name = unreserved_name(writer->arena, is_vocabulary(name) ? format(writer, "the_%s", name) : name, is_reserved);
    Claim *plain = claim_of(writer, name);
    const char *chosen = name;
    /* Small suffixes are used again once free; with many, searching from the start would be quadratic. */
    for (int suffix = plain->next_suffix > FEW_SUFFIXES ? plain->next_suffix : 2; claim_of(writer, chosen)->is_taken;
         suffix++) {
        chosen = format(writer, isdigit((unsigned char)name[strlen(name) - 1]) ? "%s_%d" : "%s%d", name, suffix);
        chosen = unreserved_name(writer->arena, chosen, is_reserved);
        chosen = is_vocabulary(chosen) ? name : chosen;
        plain->next_suffix = suffix;
    }
    claim_of(writer, chosen)->is_taken = true;
    return chosen;
}

void reserve_name(Writer *writer, const char *name)
{
    claim_of(writer, name)->is_taken = true;
}

const char *claim_global_name(Writer *writer, const char *name)
{
    return claim(writer, is_runtime_name(name) ? format(writer, "the_%s", name) : name, is_reserved_name);
}

const char *claim_local_name(Writer *writer, const char *name)
{
    APPEND(writer->arena, writer->scope, claim(writer, name, is_reserved_local_name));
    return writer->scope.items[writer->scope.count - 1];
}

const char *claim_made_up_name(Writer *writer, const char *name)
{
    Claim *plain = claim_of(writer, name);
    bool is_kept_free = !plain->is_taken && table_get(&writer->source_names, name);
    plain->is_taken |= is_kept_free;
    const char *chosen = claim_local_name(writer, name);
    plain->is_taken &= !is_kept_free;
    return chosen;
}

void note_source_names(Writer *writer)
{
    writer->source_names = (Table){0};
    FOR_EACH_NESTED (node, &writer->function->body) {
        const char *name = node->op == OP_SET ? node->variable->name : node->name;
        if (name)
            table_put(writer->arena, &writer->source_names, name, writer);
    }
}

void close_scope(Writer *writer, int count)
{
    while (writer->scope.count > count)
        claim_of(writer, writer->scope.items[--writer->scope.count])->is_taken = false;
}

const NamedFunction *named_function(const Writer *writer, const Function *function)
{
    for (int i = writer->section.functions.count - 1; i >= 0; i--)
        if (writer->section.functions.items[i].function == function)
            return &writer->section.functions.items[i];
    return NULL;
}

void add_line(Arena *arena, Lines *lines, const char *line)
{
    if (table_get(&lines->has, line))
        return;
    table_put(arena, &lines->has, line, lines);
    APPEND(arena, lines->list, line);
}

static void require(Writer *writer, const char *definition)
{
    add_line(writer->arena, &writer->section.vocabulary, definition);
}

const NamedWidth *named_width(Writer *writer, Width width)
{
    Section *section = &writer->section;
    for (int i = 0; i < section->widths.count; i++)
        if (same_width(section->widths.items[i].width, width))
            return &section->widths.items[i];
    const char *number = ++writer->width_count > 1 ? format(writer, "%d", writer->width_count) : "";
    NamedWidth named = {width, format(writer, "v%s", number), format(writer, "LANES%s", number)};
    require(writer, format(writer, "OCL2C_VECTORS(%s, %s, %d, %d)", named.suffix, named.lanes, width.lane_bytes,
                           width.most_lanes));
    APPEND(writer->arena, section->widths, named);
    return &section->widths.items[section->widths.count - 1];
}

static const char *lane_name(Scalar type, Width width)
{
    return type == BOOL && width.lane_bytes ? "mask" : scalar_name(type);
}

const char *type_name(Writer *writer, Scalar type, Width width)
{
    return width.lane_bytes ? format(writer, "%s%s", lane_name(type, width), named_width(writer, width)->suffix)
                            : scalar_name(type);
}

const char *vocabulary(Writer *writer, const char *operation, Scalar type, Width width)
{
    const char *name = format(writer, "%s_%s%s", type_name(writer, type, width), operation,
                              width.lane_bytes ? "" : writer->section.suffix);
    if (width.lane_bytes)
        require(writer, format(writer, "OCL2C_DEFINE(%s, %s, %s)", operation, lane_name(type, width),
                               named_width(writer, width)->suffix));
    else if (*writer->section.suffix)
        require(writer, format(writer, "OCL2C_DEFINE_SCALAR_AS(%s, %s, %s)", operation, scalar_name(type), name));
    else
        require(writer, format(writer, "OCL2C_DEFINE_SCALAR(%s, %s)", operation, scalar_name(type)));
    return name;
}

const char *conversion_name(Writer *writer, const Node *conversion)
{
    const char *to = scalar_name(conversion->type), *from = scalar_name(conversion->operands[0]->type);
    if (is_vector(conversion)) {
        const char *suffix = named_width(writer, conversion->width)->suffix;
        require(writer, format(writer, "OCL2C_DEFINE_CONVERT(%s, %s, %s)", to, from, suffix));
        return format(writer, "%s%s_from_%s%s", to, suffix, from, suffix);
    }
    if (conversion->op == OP_BITCAST) {
        add_line(writer->arena, &writer->preamble, format(writer, "OCL2C_DEFINE_SCALAR_BITCAST(%s, %s)", to, from));
        return format(writer, "%s_bits_of_%s", to, from);
    }
    /* It holds an instruction, whose encoding depends on the section. */
    const char *name = format(writer, "%s_from_%s%s", to, from, writer->section.suffix);
    require(writer, *writer->section.suffix
                        ? format(writer, "OCL2C_DEFINE_SCALAR_CONVERT_AS(%s, %s, %s)", to, from, name)
                        : format(writer, "OCL2C_DEFINE_SCALAR_CONVERT(%s, %s)", to, from));
    return name;
}
