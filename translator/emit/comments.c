/* Carries the source's comments to the first C that each function has for their lines. */
#include "emit/writer.h"

#include "emit/text.h"

#include <stdlib.h>

static int compare_lines(const void *line, const void *comment)
{
    return *(const int *)line - ((const Comment *)comment)->line;
}

void write_comment_at(Writer *writer, Location location)
{
    const Comments *comments = location.file ? table_get(&writer->module->comments, location.file) : NULL;
    if (!comments || !comments->count)
        return;
    const Comment *comment =
        bsearch(&location.line, comments->items, (size_t)comments->count, sizeof(Comment), compare_lines);
    if (!comment)
        return;
    const char *key = format(writer, "%d:%s", location.line, location.file);
    if (table_get(&writer->written_comments, key))
        return;
    table_put(writer->arena, &writer->written_comments, key, writer);
    for (int i = 0; i < comment->lines.count; i++)
        write_unwrapped(writer,
                        format(writer, "%s %s%s", i ? " *" : "/*", comment_text(writer->arena, comment->lines.items[i]),
                               i + 1 == comment->lines.count ? " */" : ""));
}

/* Whether the value's operation is part of its user's statement. */
static bool is_computed_within(const Writer *writer, const Node *value, const Node *user)
{
    const NodeLayout *layout = &writer->layout.nodes[value->id];
    return value->operand_count &&
           (layout->form == FORM_INLINE ? layout->uses == 1
                                        : layout->form == FORM_VARIABLE && layout->first_user == user);
}

void write_comments(Writer *writer, const Node *statement)
{
    write_comment_at(writer, statement->location);
    for (int i = 0; i < statement->operand_count; i++)
        if (is_computed_within(writer, statement->operands[i], statement))
            write_comments(writer, statement->operands[i]);
}
