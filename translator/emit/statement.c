/* Statements and control flow, with `for`, `while`, `break`, `continue` and `return` wherever they fit. */
#include "emit/writer.h"

#include "emit/text.h"

#include <string.h>

enum { LINE_WIDTH = 120, INDENT = 4, DEEPEST_INDENT = 20 };
enum { DEEPEST_BRACES = 40 }; /* Clang refuses more than 256, and a long chain of `else if` nests once vectorised */

/* The space, within `room`, that is least deep in brackets; zero if there is none. */
static size_t find_line_break(const char *text, size_t room)
{
    size_t best = 0;
    int depth = 0, best_depth = INT32_MAX;
    for (size_t i = 1; i <= room; i++) {
        depth += (text[i] == '(' || text[i] == '[') - (text[i] == ')' || text[i] == ']');
        bool is_gap = text[i] == ' ' && strchr(",+-*/&|^?:;<>=", text[i - 1]) && text[i + 1] != '{';
        if (is_gap && (i < room / 3 || depth <= best_depth)) {
            best = i;
            best_depth = i < room / 3 ? INT32_MAX : depth;
        }
    }
    return best;
}

static int indent_of(const Writer *writer)
{
    return INDENT * (writer->depth < DEEPEST_INDENT ? writer->depth : DEEPEST_INDENT);
}

void write_unwrapped(Writer *writer, const char *text)
{
    fprintf(writer->out, "%*s%s\n", indent_of(writer), "", text);
}

void write_line(Writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(writer->arena, format, arguments);
    va_end(arguments);
    int indent = indent_of(writer);
    bool may_wrap = !writer->module->compilation->options.line_directives && !strchr(text, '"') && text[0] != '/';
    for (int first = indent; may_wrap && strlen(text) > (size_t)(LINE_WIDTH - indent); indent = first + INDENT) {
        size_t length = find_line_break(text, (size_t)(LINE_WIDTH - indent));
        if (length == 0)
            break;
        fprintf(writer->out, "%*s%.*s\n", indent, "", (int)length, text);
        text += length + 1;
    }
    fprintf(writer->out, "%*s%s\n", indent, "", text);
}

const char *declarator(Writer *writer, Scalar type, Width width, Scalar pointee, bool is_writable, const char *name)
{
    return type == POINTER ? format(writer, "%s%s *%s", is_writable ? "" : "const ", scalar_name(pointee), name)
                           : format(writer, "%s %s", type_name(writer, type, width), name);
}

static NodeLayout *layout_of(const Writer *writer, const Node *node)
{
    return &writer->layout.nodes[node->id];
}

static bool takes_a_line(const Writer *writer, const Node *node)
{
    return layout_of(writer, node)->form == FORM_STATEMENT || layout_of(writer, node)->declared_before;
}

static Node *next_line(const Writer *writer, Node *node)
{
    while (node && !takes_a_line(writer, node))
        node = node->next;
    return node;
}

static void mark_source(Writer *writer, const Node *node)
{
    Location location = node->location;
    if (!location.file)
        return;
    if (writer->module->compilation->options.line_directives) {
        fprintf(writer->out, "#line %d ", location.line);
        write_string_literal(writer->out, location.file, strlen(location.file));
        fputc('\n', writer->out);
    } else if (node->op == OP_LOOP && location.line != writer->commented_line) {
        const char *slash = strrchr(location.file, '/');
        write_line(writer, "/* %s:%d */", comment_text(writer->arena, slash ? slash + 1 : location.file),
                   location.line);
        writer->commented_line = location.line;
    }
}

static const char *declare(Writer *writer, VariableLayout *layout)
{
    const Variable *variable = layout->variable;
    if (variable->name)
        layout->name = claim_local_name(writer, variable->name);
    else if (variable->type == BOOL && layout->first_value)
        layout->name = claim_made_up_name(writer, flag_name(writer, layout->first_value, layout->last_value));
    else
        layout->name = claim_made_up_name(writer, "chosen");
    return declarator(writer, variable->type, variable->width, layout->pointee,
                      writer->layout.writable.variables[variable->id], layout->name);
}

static bool is_held_in(const Writer *writer, const Node *value, const Variable *variable)
{
    return value->parent && layout_of(writer, value)->form == FORM_VARIABLE &&
           layout_of(writer, value)->holder == variable;
}

static bool is_computed_by(const Writer *writer, const Node *value, const Node *set)
{
    return value->op != OP_GET && is_held_in(writer, value, set->variable) &&
           layout_of(writer, value)->first_user == set;
}

static const char *assignment(Writer *writer, const Node *set)
{
    VariableLayout *variable = &writer->layout.variables[set->variable->id];
    Node *value = set->operands[0];
    bool is_computed = is_computed_by(writer, value, set);
    const char *text = is_computed              ? compute(writer, value).text
                       : value->type == POINTER ? pointer_to(writer, value, variable->pointee).text
                                                : use(writer, value).text;
    if (variable->first == set && !set->variable->is_result)
        return format(writer, "%s = %s", declare(writer, variable), text);
    const char *symbol = is_computed && value->type != BOOL ? operator_of(writer, value) : NULL;
    size_t length = strlen(variable->name);
    if (!symbol || !is_held_in(writer, value->operands[0], set->variable) || strncmp(text, variable->name, length) != 0)
        return format(writer, "%s = %s", variable->name, text);
    const char *sign = text + length + 1, *right = strchr(sign, ' ');
    if ((*sign == '+' || *sign == '-') && !is_vector(value) && (strcmp(right, " 1") == 0 || strcmp(right, " 1u") == 0))
        return format(writer, "%s%c%c", variable->name, *sign, *sign);
    return format(writer, "%s %.*s=%s", variable->name, (int)(right - sign), sign, right);
}

static bool ends_function(const Writer *writer, const Node *node)
{
    for (; node; node = owner_of(node))
        if (next_line(writer, node->next) || (owner_of(node) && owner_of(node)->op == OP_LOOP))
            return false;
    return true;
}

const char *return_statement(Writer *writer)
{
    const Function *function = writer->function;
    const NamedFunction *named = named_function(writer, function);
    const char *list = NULL;
    for (int i = 0; i < function->results.count; i++)
        list = i ? format(writer, "%s, %s", list, named->result_names[i]) : named->result_names[i];
    return named->results_type ? format(writer, "return (%s){%s}", named->results_type, list)
           : list              ? format(writer, "return %s", list)
                               : "return";
}

static const char *jump(Writer *writer, const Node *target)
{
    if (target == writer->loop || target == writer->continued)
        return target == writer->loop ? "break" : "continue";
    if (ends_function(writer, target))
        return return_statement(writer);
    NodeLayout *layout = layout_of(writer, target);
    if (!layout->name)
        layout->name = format(writer, "%s_%d", target->op == OP_LOOP ? "after_loop" : "skip", ++writer->label_count);
    return format(writer, "goto %s", layout->name);
}

static void write_nodes(Writer *writer, Node *first, const Node *end);

static void write_scope(Writer *writer, Node *first, const Node *end)
{
    int names = writer->scope.count;
    writer->depth++;
    write_nodes(writer, first, end);
    writer->depth--;
    close_scope(writer, names);
}

static void write_branch_by_jumps(Writer *writer, const Node *branch)
{
    int label = ++writer->label_count;
    write_line(writer, "if (%s)", negated(writer, branch->operands[0]).text);
    write_line(writer, "    goto else_%d;", label);
    write_nodes(writer, branch->body->first, NULL);
    if (branch->otherwise->first)
        write_line(writer, "goto end_if_%d;", label);
    write_line(writer, "else_%d:;", label);
    write_nodes(writer, branch->otherwise->first, NULL);
    if (branch->otherwise->first)
        write_line(writer, "end_if_%d:;", label);
}

static void write_branch(Writer *writer, const Node *branch, const char *opening)
{
    if (writer->depth >= DEEPEST_BRACES && !*opening) {
        write_branch_by_jumps(writer, branch);
        return;
    }
    const char *condition = use(writer, branch->operands[0]).text;
    if (branch->is_likely)
        condition = format(writer, "OCL2C_LIKELY(%s)", condition);
    if (exit_target(branch) && !*opening) {
        write_line(writer, "if (%s)", condition);
        write_scope(writer, branch->body->first, NULL);
        return;
    }
    write_line(writer, "%sif (%s) {", opening, condition);
    if (*opening) { /* no comment fits before an `else if` */
        writer->depth++;
        write_comments(writer, branch);
        writer->depth--;
    }
    write_scope(writer, branch->body->first, NULL);
    const Node *other = next_line(writer, branch->otherwise->first);
    if (other && other->op == OP_IF && !other->next && !layout_of(writer, other)->declared_before) {
        write_branch(writer, other, "} else ");
        return;
    }
    if (other) {
        write_line(writer, "} else {");
        write_scope(writer, branch->otherwise->first, NULL);
    }
    write_line(writer, "}");
}

/* The test that can stand in the loop's header. */
static Node *header_test(const Writer *writer, const Node *loop)
{
    Node *first = next_line(writer, loop->body->first);
    return first && exit_target(first) == loop && !layout_of(writer, first)->declared_before ? first : NULL;
}

static bool is_visible_in_header(const Writer *writer, const Node *value, const Node *loop)
{
    const NodeLayout *layout = layout_of(writer, value);
    if (!is_inside(value, loop))
        return true;
    if (layout->form == FORM_VARIABLE)
        return !is_inside(writer->layout.variables[layout->holder->id].first, loop);
    for (int i = 0; i < value->operand_count; i++)
        if (!is_visible_in_header(writer, value->operands[i], loop))
            return false;
    return layout->form == FORM_INLINE;
}

/* The last assignment, if it steps a scalar by what the header can see. */
static Node *header_step(const Writer *writer, const Node *loop)
{
    Node *set = loop->body->last;
    if (!header_test(writer, loop) || set->op != OP_SET || is_vector(set) || layout_of(writer, set)->declared_before ||
        !is_computed_by(writer, set->operands[0], set) || !is_visible_in_header(writer, set->operands[0], loop))
        return NULL;
    for (int i = 0; i < set->operands[0]->operand_count; i++)
        if (!is_visible_in_header(writer, set->operands[0]->operands[i], loop))
            return NULL;
    return set;
}

/* The loop in whose header `set` can declare the counter. */
static Node *loop_started_by(const Writer *writer, const Node *set)
{
    const VariableLayout *variable = &writer->layout.variables[set->variable->id];
    Node *loop = next_line(writer, set->next);
    const Node *step = loop && loop->op == OP_LOOP ? header_step(writer, loop) : NULL;
    bool is_own = step && step->variable == set->variable && variable->first == set && !set->variable->is_result;
    return is_own && variable->last_use < layout_of(writer, loop)->end ? loop : NULL;
}

static void write_loop(Writer *writer, const Node *loop, const Node *start)
{
    Node *test = header_test(writer, loop), *step = header_step(writer, loop);
    int names = writer->scope.count;
    const char *first = start ? assignment(writer, start) : "";
    const char *condition = test ? negated(writer, test->operands[0]).text : NULL;
    if (step)
        write_line(writer, "for (%s; %s; %s) {", first, condition, assignment(writer, step));
    else if (test)
        write_line(writer, "while (%s) {", condition);
    else
        write_line(writer, "for (;;) {");
    const Node *outer_loop = writer->loop, *outer_continued = writer->continued,
               *last = step ? step->previous : loop->body->last;
    while (last && !takes_a_line(writer, last))
        last = last->previous;
    writer->loop = loop;
    writer->continued = last && last->op == OP_BLOCK ? last : NULL;
    write_scope(writer, test ? test->next : loop->body->first, step);
    writer->loop = outer_loop;
    writer->continued = outer_continued;
    write_line(writer, "}");
    close_scope(writer, names);
}

static void write_value(Writer *writer, Node *node)
{
    NodeLayout *layout = layout_of(writer, node);
    const char *text = compute(writer, node).text;
    if (layout->uses == 0) {
        write_line(writer, "%s%s;", node->op == OP_LOAD ? "(void)" : "", text);
        return;
    }
    const char *name = suggest_name(writer, node);
    layout->name = name == node->name ? claim_local_name(writer, name) : claim_made_up_name(writer, name);
    if (node->type == POINTER)
        write_line(writer, "%s%s *const %s = %s;", qualifier_of(writer, node), scalar_name(layout->pointee),
                   layout->name, text);
    else if (has_several_results(node))
        write_line(writer, "const %s %s = %s;", named_function(writer, node->callee)->results_type, layout->name, text);
    else if (node->fields > 1)
        write_line(writer, "const %s_x%d %s = %s;", type_name(writer, node->type, node->width), node->fields,
                   layout->name, text);
    else
        write_line(writer, "const %s %s = %s;", type_name(writer, node->type, node->width), layout->name, text);
}

static void write_statement(Writer *writer, Node *node, const Node *start)
{
    if (start)
        write_comments(writer, start);
    if (node->op != OP_BLOCK) {
        write_comments(writer, node);
        mark_source(writer, node);
    }
    switch (node->op) {
    case OP_IF: write_branch(writer, node, ""); break;
    case OP_LOOP: write_loop(writer, node, start); break;
    case OP_BLOCK: write_nodes(writer, node->body->first, NULL); break;
    case OP_BREAK: write_line(writer, "%s;", jump(writer, node->target)); break;
    case OP_SET: write_line(writer, "%s;", assignment(writer, node)); break;
    case OP_SET_LANE:
        write_line(writer, "%s[%s] = %s;", writer->layout.variables[node->variable->id].name,
                   use(writer, node->operands[0]).text, use(writer, node->operands[1]).text);
        break;
    default: write_value(writer, node);
    }
    if (node->body && layout_of(writer, node)->name)
        write_line(writer, "%s:;", layout_of(writer, node)->name);
}

static void write_nodes(Writer *writer, Node *first, const Node *end)
{
    const Node *start = NULL;
    for (Node *node = first; node != end; node = node->next) {
        for (VariableLayout *variable = layout_of(writer, node)->declared_before; variable;
             variable = variable->next_declared)
            write_line(writer, "%s = %s;", declare(writer, variable),
                       variable->variable->width.lane_bytes ? "{0}" : "0");
        if (node->op == OP_SET && loop_started_by(writer, node)) {
            start = node;
        } else if (layout_of(writer, node)->form == FORM_STATEMENT) {
            write_statement(writer, node, start);
            start = NULL;
        }
    }
}

void write_block(Writer *writer, const Block *block)
{
    write_nodes(writer, block->first, NULL);
}
